"""The host's own function in place of a model."""

import inspect
import logging
import traceback
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from memory_manager.agent.understanding.findings import Finding, Found, Material, Unusable, well_formed
from memory_manager.domain.background import wait_for
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.types import Memory

logger = logging.getLogger("memory_manager")

_Item = str | Mapping[str, Any] | Finding
_Items = _Item | Iterable[_Item] | None
_Result = _Items | Awaitable[_Items] | AsyncIterable[_Item]
HostFunction = Callable[[str], _Result] | Callable[[str, list[Memory]], _Result]

_EXPECTED = 'It must return strings, Findings, or dicts of a Finding\'s fields such as {"text": ...}.'


class HostExtractor:
    is_model = False

    def __init__(self, function: HostFunction, timeout: float) -> None:
        self._function: Callable[..., object] = function
        self._arguments = _arguments_taken(function)
        self._timeout = timeout

    def extract(self, material: Material) -> Found:
        [message] = material.messages
        try:
            result = self._function(*(message, list(material.known))[: self._arguments])
            if isinstance(result, Awaitable | AsyncIterable):
                result = wait_for(_awaited(result), self._timeout)
            items = _listed(result)
        except TimeoutError:
            raise
        except Exception as error:
            # Not its message, which may quote the person.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            logger.warning("The extractor raised %s at %s", type(error).__name__, place)
            raise
        findings = well_formed(items)
        if items and not findings:
            raise Unusable(f"The extractor returned a {type(items[0]).__name__} that is no fact. {_EXPECTED}")
        if malformed := len(items) - len(findings):
            logger.warning("Skipped %d of the extractor's %d results. %s", malformed, len(items), _EXPECTED)
        return Found(
            [f.model_copy(update={"evidence": f.evidence or message}) for f in findings], steered=True
        )


def _arguments_taken(function: Callable[..., object]) -> int:
    try:
        signature = inspect.signature(function)
    except ValueError:
        return 1
    for count in (2, 1):
        with suppress(TypeError):
            signature.bind(*range(count))
            return count
    raise InvalidInput("extractor must take (message) or (message, known).")


async def _awaited(result: Awaitable[object] | AsyncIterable[object]) -> object:
    return await result if isinstance(result, Awaitable) else [item async for item in result]


def _listed(result: object) -> list[object]:
    if isinstance(result, str | bytes | Mapping | Finding) or not isinstance(result, Iterable):
        result = [result]
    return [item for item in result if item is not None and item != ""]

"""A list that grows by "Show more", sent so that the wire never carries the rows that the browser has."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, cast

import reflex as rx
from reflex_base.event import EventChain, no_args_event_spec
from reflex_base.utils.format import json_dumps
from reflex_base.vars import VarData

from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.rows import Row
from memory_manager_ui import assets

PAGE_SIZE = 50


class PagedState(BoundState, mixin=True):
    """A var named in `_paged` holds its first page. `all_rows` joins the rest to it in the browser."""

    _paged: ClassVar[tuple[str, ...]] = ()

    # For each list with more than a page, the `patch_from` its last version.
    later_rows: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    # For each such list, the digests of the later rows that the browser was last sent.
    _later_digests: rx.Field[dict[str, tuple[bytes, ...]]] = rx.field(default_factory=dict)

    def _send(self, values: Mapping[str, object]) -> None:
        lists = {name: cast(list[Row], values.get(name, [])) for name in self._paged}
        later = {name: rows[PAGE_SIZE:] for name, rows in lists.items() if len(rows) > PAGE_SIZE}
        digests = {name: digests_of(rows) for name, rows in later.items()}
        sending = {**values, **{name: rows[:PAGE_SIZE] for name, rows in lists.items()}}
        arrived = bool(self._sent_digests.get("later_rows"))
        held = dict(self._later_digests) if arrived else {}
        if digests != held or not later:
            sending["later_rows"] = {
                name: patch_from(held.get(name, ()), rows, digests[name]) for name, rows in later.items()
            }
            self._later_digests = digests
        super()._send(sending)

    @rx.event
    async def resend(self) -> None:
        """The browser has a patch for rows that it does not hold."""
        self._assume_nothing_arrived()
        await self._identify_and_show()


def digests_of(rows: Sequence[Row]) -> tuple[bytes, ...]:
    return tuple(
        hashlib.blake2b(json_dumps(row).encode(errors="replace"), digest_size=8).digest() for row in rows
    )


def patch_from(held: Sequence[bytes], rows: Sequence[Row], digests: Sequence[bytes]) -> Row:
    """`rows` as `parts`: each a row, or the `[start, end]` of a run in the version called `base`."""
    places = {digest: place for place, digest in enumerate(held)}
    parts: list[Row | list[int]] = []
    for row, digest in zip(rows, digests, strict=True):
        place = places.get(digest)
        if place is None:
            parts.append(row)
        elif parts and isinstance(parts[-1], list) and parts[-1][1] == place:
            parts[-1][1] += 1
        else:
            parts.append([place, place + 1])
    return {"base": _version(held), "version": _version(digests), "parts": parts}


def _version(digests: Sequence[bytes]) -> str:
    return hashlib.blake2b(b"".join(digests), digest_size=8).hexdigest() if digests else ""


def all_rows(state: type[PagedState], name: str) -> rx.Var[list[Row]]:
    """Every loaded row of a paged var, for a component's prop."""
    bound: Any = state
    resend = rx.Var.create(EventChain.create(bound.resend, args_spec=no_args_event_spec))
    arguments = (getattr(state, name), bound.later_rows[name], bound.reset_key, resend)
    call = f"useAllRows({', '.join(map(str, arguments))})"
    result = f"allRows_{hashlib.blake2b(call.encode(), digest_size=4).hexdigest()}"
    hook = VarData(
        imports={assets.beside(__file__, "paging.js"): [rx.ImportVar(tag="useAllRows")]},
        hooks=[f"const {result} = {call};"],
    )
    needs = VarData.merge(*(argument._get_all_var_data() for argument in arguments), hook)
    return rx.Var(_js_expr=result, _var_data=needs).to(list[Row])

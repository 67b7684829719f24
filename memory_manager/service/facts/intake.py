"""The one way in for text: embed it, write it, then look for what it contradicts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from memory_manager.domain.policy import Content
from memory_manager.service.conflicts import comparison
from memory_manager.service.runtime.core import Core, Write
from memory_manager.service.runtime.embedder import Vector
from memory_manager.service.runtime.handles import Expecting, Handle, core_of, gate_for, writing
from memory_manager.storage.transaction import batches

Progress = Callable[[int, int], object]

_EMBEDDED_TOGETHER = 256


@contextmanager
def intake(
    handle: Handle,
    texts: Sequence[str | Content] = (),
    progress: Progress | None = None,
    expecting: Expecting | None = None,
) -> Iterator[Write]:
    """One transaction for any number of additions, edits and deletions. Embedding and judging hold no lock.

    `texts` are those that it may store, as `validation.text` returns them. Any other joins the backlog.
    The policy is asked about a `Content` before the lock is taken, and what it refuses is not embedded.
    """
    core, gate = core_of(handle.store), gate_for(handle)
    if gate:
        texts = [text for text in texts if isinstance(text, str) or not gate.refusal(text)]
    embedded = _embed(core, [text if isinstance(text, str) else text.text for text in texts], progress)
    with writing(handle, gate=gate, expecting=expecting) as step:
        write = Write(core, step.tx, step.viewer, step.now, embedded, {})
        yield write
    known = {no: (record, embedded.get(record.text)) for no, record in write.changed.items() if record}
    comparison.after_write(core, list(write.changed), known if len(known) == len(write.changed) else None)


def _embed(core: Core, texts: Sequence[str], progress: Progress | None) -> dict[str, Vector]:
    """Those that the embedder does not refuse, until it goes down."""
    embedded: dict[str, Vector] = {}
    done = 0
    for some in batches(texts, _EMBEDDED_TOGETHER):
        if (found := core.embedding.each(some)) is None:
            break
        embedded.update((text, row) for text, row in zip(some, found, strict=True) if row is not None)
        done += len(some)
        if progress:
            progress(done, len(texts))
    return embedded

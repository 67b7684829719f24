"""`memory_chips`: what one message did to memory. A page's chips share a state, keyed by response id."""

from contextlib import suppress
from typing import Any, ClassVar

import reflex as rx

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories, NotFound, Notice
from memory_manager.domain import validation
from memory_manager.service.conversations import notices
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import reading
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row
from memory_manager_ui.reply.chip import MemorySavedChip
from memory_manager_ui.reply.fold import chip_fold

_UNFOLDED = 5
_CHIP_STATES = {"open": "saved", "done": "undone", "declined": "declined", "settled": "settled"}
_SAYING_REMOVED = {("saved", "done"), ("asked", "done"), ("offered_removal", "done"), ("removed", "settled")}
_COLUMN = {"display": "flex", "flex_direction": "column", "gap": "6px", "width": "100%"}


class ChipsState(BoundState, mixin=True):
    # Chips that vanished would say that their message had changed nothing.
    _keeps_rows_on_failure: ClassVar[bool] = True

    # For each reply: its `first` chips, how many `more` it has, and those as `rest` while it is `open`.
    replies: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    _opened: frozenset[str] = frozenset()

    def _read(self, memories: Memories) -> dict[str, object]:
        with reading(memories) as step:
            found = notices.of_replies(step, _response_ids(self._subjects))
            replies = {
                reply: self._folded(step, some, reply in self._opened) for reply, some in found.items()
            }
        return {"replies": replies}

    def _folded(self, step: Step, some: list[Notice], is_open: bool) -> Row:
        # A button that hid one chip would save no room.
        cut = _UNFOLDED if len(some) > _UNFOLDED + 1 else len(some)
        chips = [_chip(step, notice) for notice in (some if is_open else some[:cut])]
        return {"first": chips[:cut], "more": len(some) - cut, "open": is_open, "rest": chips[cut:]}

    @action
    def decline(self, memories: Memories, notice_id: str) -> None:
        self.acted_in = notice_id
        memories.decline_notice(notice_id)

    @action
    def press(self, memories: Memories, notice_id: str) -> None:
        self.acted_in = notice_id
        memories.act_on(notice_id)

    @action
    def set_open(self, memories: Memories, response_id: str, is_open: bool) -> None:
        opened = self._opened | {response_id} if is_open else self._opened - {response_id}
        self._opened = opened.intersection(self._subjects)


def _response_ids(subjects: tuple[str, ...]) -> list[str]:
    """A host's own messages have no response id, and one blank id must not fail every reply."""
    valid = []
    for subject in subjects:
        with suppress(InvalidInput):
            valid.append(validation.identifier(subject, "response_id"))
    return valid


def _chip(step: Step, notice: Notice) -> Row:
    chip = notice.model_dump(exclude_defaults=True) | {"state": _CHIP_STATES[notice.state]}
    if notice.kind == "refused":
        # It has no button to settle, and a settled chip is not announced.
        chip["state"] = "saved"
    if notice.memory_id and (notice.kind, notice.state) in _SAYING_REMOVED:
        with suppress(NotFound):
            step.readable(notice.memory_id)
            # It has been restored since, from the panel or from another chip.
            chip |= {"kind": "removed", "state": "undone", "previous": notice.previous or notice.text}
    return chip


def memory_chips(*, memories: Resolver, response_id: rx.Var[str] | str, **props: Any) -> rx.Component:
    """Shows a chip for each thing that a message did to memory, with its button. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        response_id: The id of the reply. A blank or unknown id shows nothing.
        **props: Props for each controlled `memory_saved_chip`, such as `on_open`.
    """
    # Checked here, since `rx.foreach` draws a chip several times, and when the host's call is over.
    for name in MemorySavedChip.misspelt_among(props):
        del props[name]
    state: Any = state_for(ChipsState, memories)
    subject = rx.Var.create(response_id).to(str)
    reply = state.replies[subject].to(dict)

    def draw(chip: Any) -> rx.Component:
        notice_id = chip["id"].to(str)
        wiring = {
            **{
                name: chip[name].to(str)
                for name in ("memory_id", "kind", "text", "previous", "state", "reason")
            },
            "key": notice_id,
            "reset_key": state.reset_key,
            "action_error": rx.cond(state.acted_in == notice_id, state.action_error, ""),
            "on_undo": state.press(notice_id),
            "on_accept": state.press(notice_id),
            "on_decline": state.decline(notice_id),
            "on_dismiss_error": state.dismiss_error,
        }
        return ui.memory_saved_chip(**with_host_props(wiring, props))

    rest = chip_fold(
        rx.foreach(reply["rest"].to(list[Row]), draw),
        count=reply["more"].to(int),
        open=reply["open"].to(bool),
        on_open_change=lambda is_open: state.set_open(subject, is_open),
        **{name: props[name] for name in props.keys() & {"labels"}},
    )
    chips = rx.el.div(
        rx.foreach(reply["first"].to(list[Row]), draw), rx.cond(reply["more"], rest), style=_COLUMN
    )
    return bind(state, rx.cond(reply, chips), subject=subject)

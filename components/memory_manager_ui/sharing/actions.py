"""A shared fact's buttons, and the transfer, change-scope and retract steps that they open."""

from collections.abc import Sequence
from typing import Annotated, Any

import reflex as rx
from reflex_base.event import passthrough_event_spec

from memory_manager_ui import assets
from memory_manager_ui.kit.elements import announced, button, el, field, icon_button, note, notice, user_text
from memory_manager_ui.kit.overlays import confirmation, dialog
from memory_manager_ui.kit.script import Model, Value, call, each, equals, expression, part, use, when
from memory_manager_ui.kit.surface import Event, StringEvent, label
from memory_manager_ui.sharing.picker import audience_form, source_choice

TransferEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, str, bool)]
ScopeEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, str, str, bool)]
IdsEvent = Annotated[rx.EventHandler, passthrough_event_spec(list[str])]


class SharingProvider(rx.Component):
    """Gives the `fact_actions` inside it their data and events. `shared_ledger` documents them."""

    library = assets.importable("sharing/actions.js")
    tag = "SharingProvider"

    audiences: rx.Var[Sequence[Any]]
    requests: rx.Var[Sequence[Any]]
    news: rx.Var[Sequence[Any]]
    status: rx.Var[str]
    action_error: rx.Var[str]

    on_transfer: TransferEvent
    on_change_scope: ScopeEvent
    on_change_scope_without_category: ScopeEvent
    on_retract: StringEvent
    on_claim: StringEvent
    on_request_retract: StringEvent
    on_withdraw: StringEvent
    on_dismiss_news: IdsEvent
    on_dismiss_error: Event


class SurfaceSharing(rx.Component):
    """A `SharingProvider` with the props and events of the component that it is drawn in."""

    library = assets.importable("sharing/actions.js")
    tag = "SurfaceSharing"


def action_buttons(buttons: Value, name: Value) -> rx.Component:
    """All alike, so that none is the default. Each is named with the fact."""
    return each(
        buttons,
        lambda action: button(
            label(action.label),
            aria_label=label("about", action=label(action.label), text=name),
            aria_haspopup=action.opens,
            on_click=call(action.press),
        ),
    )


@part
def _refusal(reason: Value, dismiss: Value, can_dismiss: Value) -> rx.Component:
    known = expression('["failed", "not_allowed", "gone"].includes({})', reason)
    text = expression("({} ? {} : {})", known, label(expression('("action_" + {})', reason)), reason)
    leave = when(can_dismiss, icon_button("close", label("dismiss"), on_click=dismiss))
    return notice("warning", announced(text), leave, tone="danger")


def refusal(reason: Value, *, dismiss: Value, can_dismiss: object = True) -> rx.Component:
    """Why the last action did not happen."""
    return when(reason, _refusal(reason=reason, dismiss=dismiss, can_dismiss=can_dismiss))


@part
def _scope_step(row: Value, actions: Value) -> rx.Component:
    fact = Model(actions)
    form = use(
        "sharing/picker.js",
        "useAudienceForm",
        row,
        fact.audiences,
        True,
        False,
        fact.category_optional,
        fact.change_scope,
    )
    cancel = button(label("cancel"), on_click=fact.close)
    return dialog(
        audience_form(form, submit=fact.submit, leave=cancel),
        title=label("share_picker"),
        quote=fact.text,
        on_close=fact.close,
    )


@part
def _transfer_step(row: Value, actions: Value) -> rx.Component:
    fact = Model(actions)
    form = use("sharing/actions.js", "useTransferForm", row, fact.audiences, fact.transfer)
    people = el(
        "select.mm-input",
        el("option", label("share_choose_person"), value="", disabled=True),
        each(form.people, lambda person: user_text(person.name, "option", value=person.key)),
        data_mm_focus="",
        spread=form.select,
    )
    return dialog(
        el(
            "form.mm-share-form",
            when(
                form.people,
                field(label("share_new_owner"), people),
                source_choice(form.source),
                otherwise=note("info", label("share_nobody_else"), tone="neutral"),
            ),
            el(
                ".mm-buttons",
                button(label("cancel"), on_click=fact.close),
                when(form.people, button(label("share_transfer"), variant="primary", type="submit")),
            ),
            on_submit=form.submit,
        ),
        title=label("share_transfer_title"),
        description=label("share_transfer_description"),
        quote=fact.name,
        on_close=fact.close,
    )


@part
def _retract_step(actions: Value) -> rx.Component:
    fact = Model(actions)
    return confirmation(
        label("share_retract"),
        title=label("share_retract_title"),
        description=label("share_retract_loss", count=fact.losers),
        quote=fact.name,
        on_confirm=call(fact.retract),
        on_close=fact.close,
    )


@part
def fact_actions(row: Value, shared_only: Value, before_retract: Value) -> rx.Component:
    """For a `.mm-row-buttons` under a `SharingProvider`."""
    fact = use("sharing/actions.js", "useFactActions", row, shared_only, before_retract)
    return rx.fragment(
        action_buttons(fact.buttons, fact.name),
        when(fact.waiting, el(".mm-waiting", note("info", fact.waiting, tone="neutral"))),
        when(equals(fact.open, "scope"), _scope_step(row=row, actions=fact)),
        when(equals(fact.open, "transfer"), _transfer_step(row=row, actions=fact)),
        when(equals(fact.open, "retract"), _retract_step(actions=fact)),
    )

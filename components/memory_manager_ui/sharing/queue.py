"""`request_queue`: claims, retractions, proposals and leavers' facts that need a person."""

from typing import Annotated

import reflex as rx
from reflex_base.event import passthrough_event_spec

from memory_manager_ui.kit.elements import button, el, note
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.overlays import dialog
from memory_manager_ui.kit.script import Model, Value, each, expression, part, use, when
from memory_manager_ui.kit.states import placeholder
from memory_manager_ui.kit.surface import StringEvent, label, props
from memory_manager_ui.sharing.actions import action_buttons
from memory_manager_ui.sharing.ledger import SharingList, fact_summary, titled_list
from memory_manager_ui.sharing.picker import all_that_is_shared, readers_of, source_choice

ApproveEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, bool)]


@part
def _approval(entry: Value) -> rx.Component:
    request = Model(entry)
    approval = use("sharing/queue.js", "useApproval", entry)
    return dialog(
        el(
            ".mm-share-form",
            when(request.proposed, readers_of(choice=request.proposed)),
            when(approval.warning, note("warning", approval.warning, tone="attention")),
            when(
                request.proposed,
                all_that_is_shared(approval.disclosed),
                otherwise=source_choice(Model(approval.disclosed).source),
            ),
            el(
                ".mm-buttons",
                button(label("cancel"), data_mm_focus="", on_click=request.close),
                button(approval.confirm, variant="primary", on_click=approval.approve),
            ),
        ),
        title=request.ask,
        quote=request.text,
        on_close=request.close,
    )


def _request(request: Model) -> rx.Component:
    return grid_row(
        el(
            ".mm-row.mm-shared-row",
            el(".mm-ask", el("strong", request.ask, data_tone=request.tone), " ", el("span", request.when)),
            fact_summary(row=request.row, text=request.text, name=request.name),
            when(request.loss, el(".mm-readers", request.loss)),
            el(
                ".mm-row-buttons",
                action_buttons(request.buttons, request.subject),
                when(request.waiting, note("info", request.waiting, tone="neutral")),
            ),
            when(request.is_open, _approval(entry=request)),
            data_mm_key=request.key,
            data_state=request.kind,
        ),
    )


@part
def _queue() -> rx.Component:
    queue = use("sharing/queue.js", "useQueue")
    rows = each(queue.entries, _request)
    return titled_list(
        label("share_requests"),
        when(queue.waiting, el("span", label("share_requests_count", count=queue.waiting))),
        when(
            queue.entries,
            grid(rows, name=label("share_requests")),
            otherwise=placeholder(label("share_requests_empty")),
        ),
        has_heading=expression("({} ?? true)", props().show_heading),
    )


class RequestQueue(SharingList):
    """What this person is asked to decide, and what they have asked of others."""

    part_name = "requests"
    draw = staticmethod(_queue)

    # False leaves the heading to the page.
    show_heading: rx.Var[bool]

    on_approve: ApproveEvent
    # In place of `on_approve` when the person leaves a proposal's category out.
    on_approve_without_category: ApproveEvent
    on_decline: StringEvent


request_queue = RequestQueue.create

"""What an import would do, and what it did."""

import reflex as rx

from memory_manager_ui.kit.elements import announced, button, el, heading, icon, note, notice, user_text
from memory_manager_ui.kit.script import Model, Value, call, each, part, use, when
from memory_manager_ui.kit.surface import emit, label, wired

_MODULE = "transfer/importer.js"


@part
def step_title(text: Value) -> rx.Component:
    """Takes the focus when the control that led here has gone, and is spoken if the focus is elsewhere."""
    return el("p.mm-transfer-title", announced(text), tab_index=-1, data_mm_focus="")


def next_buttons() -> list[rx.Component]:
    """Where to go once an import has been made or undone."""
    return [
        button(label("import_another"), on_click=emit("cancel")),
        when(wired("done"), button(label("import_view"), variant="primary", on_click=emit("done"))),
    ]


def _unlisted(count: Value, selector: str) -> rx.Component:
    return when(count, el(selector, label("import_more", count=count)))


def _row(row: Model) -> rx.Component:
    facts = each(row.facts, lambda fact: el("span.mm-fact", user_text(fact.text, "bdi")))
    return el(
        "li",
        el(
            ".mm-row",
            user_text(row.text, "p.mm-text", data_expanded=""),
            el(".mm-meta", el("span.mm-facts", facts)),
        ),
    )


def _skipped(group: Model) -> rx.Component:
    def draw(example: Model) -> rx.Component:
        place = el("span.mm-transfer-detail", label("import_row", row=example.row))
        return el("li", place, when(example.text, user_text(example.text, "p.mm-text")))

    return el(
        "details.mm-transfer-skipped",
        el(
            "summary",
            el("span", user_text(group.why, "bdi")),
            el("span.mm-count", label("number", count=group.count)),
            icon("chevron"),
        ),
        el("ul", each(group.rows, draw), _unlisted(group.unlisted, "li.mm-transfer-detail"), role="list"),
    )


def _warnings(report: Model) -> rx.Component:
    return each(report.warnings, lambda warning: note("warning", warning.text, tone="attention"))


def _left_out(report: Model) -> rx.Component:
    groups = el(".mm-card", each(report.skipped, _skipped))
    return when(report.skipped, heading(label("import_left_out")), groups)


def _deleted_here(report: Model, control: Model) -> rx.Component:
    def offer(count: Value, fact: str, action: str, wanted: bool) -> rx.Component:
        choose = button(label(action, count=count), on_click=call(control.restore_deleted, wanted))
        return when(count, notice("undo", label(fact, count=count), choose))

    return rx.fragment(
        offer(report.restorable, "import_restorable", "import_restore", wanted=True),
        offer(report.restored, "import_restoring", "import_leave_deleted", wanted=False),
    )


@part
def import_preview(importer: Value) -> rx.Component:
    report, control = use(_MODULE, "useReport"), Model(importer)
    origin = el(
        ".mm-meta",
        el(
            "span.mm-facts",
            when(control.file_name, el("span.mm-fact", user_text(control.file_name, "bdi"))),
            el("span.mm-fact", report.shape),
        ),
    )
    confirm = button(label("import_confirm", count=report.added), variant="primary", on_click=control.confirm)
    recode = when(report.encoding, button(label("import_other_encoding"), on_click=control.ask_encoding))
    listed = el(
        "ul.mm-card.mm-list.mm-transfer-rows",
        each(report.rows, _row),
        _unlisted(report.unlisted, "li.mm-row.mm-transfer-detail"),
        role="list",
        aria_label=label("import_to_add"),
        tab_index=0,
    )
    decision = el(
        ".mm-card.mm-transfer-summary",
        el("div", step_title(text=label("import_ready", count=report.added)), origin),
        _warnings(report),
        _deleted_here(report, control),
        when(report.added, note("info", label("import_unsaved"), tone="neutral")),
        el(
            ".mm-buttons",
            button(label("cancel"), on_click=control.cancel),
            recode,
            when(report.added, confirm),
        ),
    )
    return rx.fragment(decision, when(report.rows, listed), _left_out(report))


@part
def import_result() -> rx.Component:
    report = use(_MODULE, "useReport")
    undo = button(label("import_undo"), on_click=emit("undo", report.batch_id))
    return rx.fragment(
        el(
            ".mm-notice.mm-transfer-result",
            icon("check"),
            step_title(text=label("import_done", count=report.added)),
            when(report.batch_id, when(wired("undo"), undo)),
        ),
        when(report.restored, note("undo", label("import_restored", count=report.restored), tone="neutral")),
        _warnings(report),
        _left_out(report),
        el(".mm-buttons", *next_buttons()),
    )

"""`memory_import`: choose a file or paste, answer what it leaves open, preview, import, undo."""

from collections.abc import Sequence
from typing import Annotated, Any

import reflex as rx
from reflex_base.event import passthrough_event_spec

from memory_manager_ui.kit.elements import announced, button, el, field, heading, notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.overlays import confirmation, disclosure
from memory_manager_ui.kit.script import (
    Model,
    Value,
    call,
    each,
    equals,
    expression,
    imported,
    part,
    use,
    when,
)
from memory_manager_ui.kit.states import Loadable, when_ready
from memory_manager_ui.kit.surface import Event, StringEvent, emit, label, props, wired
from memory_manager_ui.transfer.choices import choice, choice_group
from memory_manager_ui.transfer.report import import_preview, import_result, next_buttons, step_title

_MODULE = "transfer/importer.js"


@part
def _import_problem(text: Value) -> rx.Component:
    return notice("warning", announced(text), tone="danger")


@part
def _past_imports() -> rx.Component:
    asking = disclosure()
    asked = Model(asking.subject)

    def draw(past: Model) -> rx.Component:
        what = label("import_past", count=past.count, when=label("date", date=past.at))
        name = label("about", action=label("undo"), text=what)
        undo = button(label("undo"), aria_label=name, on_click=call(asking.open, past))
        return grid_row(
            el(".mm-row.mm-transfer-past", el("span", what, data_mm_name=""), when(wired("undo"), undo))
        )

    confirm = expression("(() => ({}(), {}()))", asking.close, emit("undo", asked.key))
    question = confirmation(
        label("import_undo"),
        title=label("import_undo_title"),
        description=label("import_undo_description", count=asked.count),
        on_close=asking.close,
        on_confirm=confirm,
    )
    imports = imported(_MODULE, "pastImports", props().imports)
    return when(
        imports,
        heading(label("import_earlier")),
        grid(each(imports, draw), name=label("import_earlier")),
        when(asking.is_open, question),
    )


def _choose(importer: Model) -> rx.Component:
    offer = rx.fragment(
        el("p.mm-transfer-detail", label("import_description")),
        el(
            ".mm-transfer-drop",
            button(
                label("import_choose"), variant="primary", data_mm_focus="", on_click=importer.open_picker
            ),
            el("span.mm-transfer-detail", label("import_drop")),
            el("input", type="file", hidden=True, spread=importer.picker),
            spread=importer.drop_zone,
        ),
        field(
            label("import_paste"),
            el("textarea.mm-input.mm-transfer-paste", rows=4, dir="auto", spread=importer.paste),
        ),
        el(".mm-buttons", button(label("import_preview"), on_click=importer.preview_pasted)),
    )
    return rx.fragment(
        when(importer.problem, _import_problem(text=importer.problem)),
        when(
            props().paused, notice("pause", label("import_problem_paused"), tone="attention"), otherwise=offer
        ),
        _past_imports(),
    )


@part
def _import_question(answer: Value, cancel: Value) -> rx.Component:
    question = use(_MODULE, "useQuestion", answer)
    title = announced(question.title)

    def radio(option: Model) -> rx.Component:
        return choice(
            option.name, option.example, name=question.name, value=option.key, required=True, data_mm_focus=""
        )

    select = el(
        "select.mm-input",
        el("option", value=""),
        each(question.choices, lambda option: el("option", option.name, value=option.key)),
        name=question.name,
        required=True,
        data_mm_focus="",
    )
    return el(
        "form.mm-stack",
        when(
            question.as_select,
            field(title, select),
            otherwise=choice_group(title, each(question.choices, radio)),
        ),
        el(
            ".mm-buttons",
            button(label("cancel"), on_click=cancel),
            button(label("import_continue"), variant="primary", type="submit"),
        ),
        on_submit=question.submit,
    )


def _busy(key: str, progress: Value | None = None, cancel: Value | None = None) -> rx.Component:
    """Without a total, or once it is reached and the save is being written, the bar has no value."""
    share = Model(progress) if progress is not None else None
    value = share and expression("({0} > 0 && {0} < {1} ? {0} / {1} : undefined)", share.done, share.total)
    return el(
        ".mm-card.mm-transfer-summary",
        step_title(text=label(key)),
        el("progress.mm-transfer-progress", value=value, aria_label=label(key)),
        *([] if cancel is None else [el(".mm-buttons", button(label("cancel"), on_click=cancel))]),
    )


@part
def _importer() -> rx.Component:
    importer = use(_MODULE, "useImporter")
    steps = {
        "choose": _choose(importer),
        "sending": _busy("import_sending", importer.sent, importer.cancel),
        "reading": _busy("import_reading", cancel=importer.cancel),
        "question": _import_question(answer=importer.answer, cancel=importer.cancel),
        "preview": import_preview(importer=importer),
        "saving": _busy("import_saving", props().progress),
        "done": import_result(),
        "undoing": _busy("import_undoing"),
        "undone": rx.fragment(
            el(".mm-notice", step_title(text=label("import_undone", count=props().removed))),
            el(".mm-buttons", *next_buttons()),
        ),
    }
    current = el(
        ".mm-stack",
        *(when(equals(importer.step, name), step) for name, step in steps.items()),
        data_mm_key="import",
        data_state=importer.step,
        tab_index=-1,
    )
    return when_ready(current)


class MemoryImport(Loadable):
    """Takes a person through an import. The browser holds the file, and sends it for each step."""

    part_name = "import"
    draw = staticmethod(_importer)

    # "choose" (the default), "reading", "question", "preview", "saving", "done", "undoing" or "undone".
    step: rx.Var[str]
    # {id, received}: how many bytes of that upload have arrived. The next part waits for it.
    receipt: rx.Var[Any]
    # {reason, row}: why the last file was refused.
    problem: rx.Var[Any]
    # {option, choices: [{value, example}]}.
    question: rx.Var[Any]
    # {shape, added, restored, restorable, rows, skipped: [{reason, count, rows}], warnings, encoding,
    # left_out, batch_id}.
    report: rx.Var[Any]
    # {done, total}, while saving.
    progress: rx.Var[Any]
    # How many memories an undo removed.
    removed: rx.Var[int]
    # [{batch_id, at, count}]: earlier imports that can be undone.
    imports: rx.Var[Sequence[Any]]
    # Nothing can be imported while memory is paused.
    paused: rx.Var[bool]
    # The largest file that the browser will send. 100 MB by default.
    max_bytes: rx.Var[int]

    # With {id, purpose: "preview" or "import", name, answers, size, offset, data (base64)}.
    on_send: Annotated[rx.EventHandler, passthrough_event_spec(dict[str, Any])]
    # Back to "choose".
    on_cancel: Event
    # With a batch id.
    on_undo: StringEvent
    # The person wants to see their memories.
    on_done: Event


memory_import = MemoryImport.create

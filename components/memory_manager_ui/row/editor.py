"""The inline editor, which is also the form that adds a memory."""

import reflex as rx

from memory_manager_ui.kit.elements import button, checkbox, el, field, flag, note, user_text
from memory_manager_ui.kit.script import Model, Value, each, expression, part, use, when
from memory_manager_ui.kit.surface import label


@part
def category_field(value: Value, problem: Value) -> rx.Component:
    options = use("row/row.js", "useCategoryOptions")
    control = el(
        "input.mm-input",
        list=options.id,
        dir="auto",
        auto_complete="off",
        aria_invalid=flag(problem),
        aria_describedby=expression("({} ? {} : undefined)", problem, options.problem_id),
        spread=value,
    )
    return rx.fragment(
        field(label("category"), control),
        el("datalist", each(options.names, lambda option: el("option", value=option.key)), id=options.id),
        when(problem, note("warning", problem, tone="danger", id=options.problem_id)),
    )


@part
def _expiry_field(value: Value) -> rx.Component:
    empty = expression("!{}", Model(value).value)
    control = el(
        ".mm-date",
        el("input.mm-input", type="date", max="9999-12-30", data_empty=flag(empty), spread=value),
        when(empty, el("span.mm-date-empty", label("no_expiry"), aria_hidden=True)),
    )
    # In Firefox, Orca names only the field's parts, "Month" and so on, unless a group is around it.
    return el(".mm-date-field", field(label("expiry"), control), role="group", aria_label=label("expiry"))


def category_and_expiry(draft: Model, problem: Value) -> rx.Component:
    return el(
        ".mm-fields",
        category_field(value=draft.category, problem=problem),
        _expiry_field(value=draft.expiry),
    )


@part
def editor(entry: Value, controls: Value) -> rx.Component:
    draft = use("row/editor.js", "useEditor", entry, controls)
    return el(
        "form.mm-editor",
        el(
            "textarea.mm-input.mm-textarea",
            rows=1,
            dir="auto",
            enter_key_hint="done",
            aria_label=label(expression('({} ? "new_memory" : "editor")', draft.is_new)),
            placeholder=expression("({} ? {} : undefined)", draft.is_new, label("new_memory_hint")),
            spread=draft.text,
        ),
        when(
            draft.problem,
            el(
                ".mm-problem",
                note("warning", draft.problem, tone="danger"),
                when(draft.newer_text, user_text(draft.newer_text, "blockquote.mm-quote")),
                id=draft.problem_id,
            ),
        ),
        when(draft.is_new, category_and_expiry(draft, draft.category_problem)),
        when(draft.can_pin, checkbox(label("pin"), label("pin_hint"), spread=draft.pinned)),
        el(
            ".mm-buttons",
            button(label("cancel"), on_click=draft.cancel),
            button(
                when(draft.saving, label("saving"), otherwise=label("save")),
                variant="primary",
                type="submit",
                disabled=draft.unsavable,
                aria_disabled=flag(draft.saving),
            ),
        ),
        spread=draft.form,
    )

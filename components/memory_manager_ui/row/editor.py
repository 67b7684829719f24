"""The inline editor, which is also the form that adds a memory."""

import reflex as rx

from memory_manager_ui.kit.elements import button, checkbox, el, field, flag, note, user_text
from memory_manager_ui.kit.script import Value, each, expression, part, use, when
from memory_manager_ui.kit.surface import label


@part
def category_and_expiry(category: Value, expiry: Value) -> rx.Component:
    options = use("row/row.js", "useCategoryOptions")
    return el(
        ".mm-fields",
        field(
            label("category"),
            el("input.mm-input", list=options.id, dir="auto", auto_complete="off", spread=category),
        ),
        el("datalist", each(options.names, lambda option: el("option", value=option.key)), id=options.id),
        field(label("expiry"), el("input.mm-input", type="date", max="9999-12-30", spread=expiry)),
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
        when(draft.is_new, category_and_expiry(category=draft.category, expiry=draft.expiry)),
        when(draft.can_pin, checkbox(label("pin"), label("pin_hint"), spread=draft.pinned)),
        when(
            draft.problem,
            el(
                ".mm-problem",
                note("warning", draft.problem, tone="danger"),
                when(draft.newer_text, user_text(draft.newer_text, "blockquote.mm-quote")),
                id=draft.problem_id,
            ),
        ),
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

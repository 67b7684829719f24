"""`memory_export`: choose a format and download."""

import reflex as rx

from memory_manager_ui.kit.elements import announced, button, el, flag, note
from memory_manager_ui.kit.script import Model, Value, each, equals, expression, part, use, when
from memory_manager_ui.kit.states import Loadable, placeholder, when_ready
from memory_manager_ui.kit.surface import StringEvent, label, props, wired
from memory_manager_ui.transfer.choices import choice, choice_group


@part
def _export_outcome(failed: Value, text: Value) -> rx.Component:
    said = announced(text)
    return when(failed, note("warning", said, tone="danger"), otherwise=note("check", said, tone="success"))


@part
def _exporter() -> rx.Component:
    exporter, step = use("transfer/exporter.js", "useExporter"), props().step
    count, has_conversations = props().count, props().has_conversations
    preparing = equals(step, "preparing")

    def draw(kind: Model) -> rx.Component:
        return choice(kind.name, kind.description, spread=kind.input)

    download = button(
        when(preparing, label("export_preparing"), otherwise=label("export_download")),
        variant="primary",
        aria_disabled=flag(preparing),
        on_click=exporter.download,
    )
    form = el(
        ".mm-stack",
        when(count, el("p.mm-transfer-detail", label("export_description", count=count))),
        when(has_conversations, el("p.mm-transfer-detail", label("export_conversations"))),
        choice_group(label("export_format"), each(exporter.formats, draw)),
        el(".mm-buttons", when(wired("export"), download)),
        when(equals(step, "done"), _export_outcome(failed=False, text=label("export_done"))),
        when(equals(step, "failed"), _export_outcome(failed=True, text=label("action_failed"))),
    )
    ready = when(
        expression("({} || {})", count, has_conversations), form, otherwise=placeholder(label("export_empty"))
    )
    return when_ready(ready)


class MemoryExport(Loadable):
    """Lets a person download the facts that they own. You make and send the file in `on_export`."""

    part_name = "export"
    draw = staticmethod(_exporter)

    # How many memories an export would hold.
    count: rx.Var[int]
    # Whether there are past conversations, which JSON would hold too.
    has_conversations: rx.Var[bool]
    # "choose" (the default), "preparing", "done" or "failed".
    step: rx.Var[str]

    # With "json", "csv" or "markdown".
    on_export: StringEvent


memory_export = MemoryExport.create

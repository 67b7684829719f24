import re

import reflex as rx
from reflex_base.utils.format import to_camel_case

from memory_manager_ui.kit.elements import button, el
from memory_manager_ui.kit.script import Model, each, use
from memory_manager_ui.kit.surface import emit, props, wired
from memory_manager_ui.reply.fold import ChipFold
from memory_manager_ui.sharing import slots
from tests.ui.bridge import SCRIPTS, Bridge
from tests.ui.signatures import SURFACES


def test_every_name_that_the_markup_reads_is_defined_in_the_browser(monkeypatch):
    bridge = Bridge(monkeypatch)
    row = rx.Var("row")
    for surface in (*SURFACES.values(), ChipFold):
        bridge.draw(surface)
    bridge.draw(
        SURFACES["memory_manager"],
        slots.sharing_notices,
        lambda: slots.share_entry(row=row),
        lambda: slots.row_buttons(row),
    )
    assert bridge.misspelt() == []
    assert bridge.undrawn == set()


def test_a_slip_in_any_kind_of_name_is_found(monkeypatch):
    class Careless(SURFACES["memory_manager"]):
        @classmethod
        def draw(cls) -> rx.Component:
            panel = use("panel/panel.js", "usePanel")
            use("panel/panel.js", "usePannel")
            return el(
                "div",
                *(
                    panel.title_id,
                    panel.query,
                    props().paused,
                    wired("add"),
                    Model(panel.controls).start_edit,
                ),
                *(
                    panel.titel_id,
                    panel.can_edit,
                    props().pause,
                    wired("ad"),
                    Model(panel.controls).start_edt,
                ),
                each(panel.groups, lambda group: el("p", group.name, group.entrys)),
                button(on_click=emit("retry"), on_focus=emit("regenerate")),
            )

    bridge = Bridge(monkeypatch, globals())
    bridge.draw(Careless)
    found = {line.split()[-1] for line in bridge.misspelt()}
    assert found == {
        "usePannel",
        "titel_id",
        "can_edit",
        "pause",
        "on_ad",
        "start_edt",
        "entrys",
        "on_regenerate",
    }


def test_every_event_that_a_script_names_exists():
    events = {
        to_camel_case(name.removeprefix("on_"))
        for surface in SURFACES.values()
        for name in surface.get_fields()
        if name.startswith("on_")
    }
    naming = r'\b(?:emit|can)\("(\w+)"|\bcan\.(\w+)|\boffers\("(\w+)"|\buseControlled\(.*"(\w+)"\)'
    named = {"".join(groups) for source in SCRIPTS.values() for groups in re.findall(naming, source)}
    assert len(named) > 30
    assert named - events == set()

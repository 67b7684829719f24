"""The controlled components under several kinds of parent."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import reflex as rx

from memory_manager_ui import (
    Labels,
    PanelView,
    memory_item,
    memory_list,
    memory_manager,
    memory_saved_chip,
    menu_item,
    recalled_drawer,
)
from tests.browser.site.pages.controlled_parent import ControlledParent, given, logging, parent_page, six_rows

EDITING = {"edit_start": 1, "edit_cancel": 1, "edit": 2}
DELETING = {"delete": 1, "undo_delete": 1, "undo_expired": 1}


def manager(**props) -> rx.Component:
    return memory_manager(
        memories=ControlledParent.memories,
        recently_deleted=ControlledParent.recently_deleted,
        **given(
            "query",
            "category",
            "categories",
            "scope",
            "scopes",
            "agent",
            "agents",
            "status",
            "counts",
            "total",
        ),
        **given(
            "editing_id", "saving_id", "save_error", "max_length", "confirm_delete", "reset_key", "labels"
        ),
        **given("has_more", "related", "conflicts", "paused", "action_error", "clear_count"),
        **given("view", "view_id", "view_status", "history", "history_actions", "usages", "deleted"),
        **logging(query_change=1, category_change=1, scope_change=1, agent_change=1, **EDITING, **DELETING),
        **logging(
            add=3, details_change=3, keep=2, keep_both=2, open_usage=1, retry=0, load_more=0, clear_all=0
        ),
        **logging(pause_change=1, view_change=2, restore=1, erase=1, keep_fading=1),
        **props,
    )


@dataclass
class Origin:
    label: str
    at: datetime


@dataclass
class Fact:
    id: str
    text: str
    category: str
    source: Origin = field(default_factory=lambda: Origin("Call notes", datetime(2020, 3, 2, 12, tzinfo=UTC)))
    last_used: Origin | None = None


def _facts() -> list[Fact]:
    facts = [Fact(memory["id"], memory["text"], memory["category"]) for memory in six_rows()]
    facts[0].last_used = Origin("renewal prep", datetime.now(UTC))
    return facts


class MinimalParent(rx.State):
    """Knows only the basic props: no event tells it that an edit began or that an Undo ran out."""

    memories: rx.Field[list[Fact]] = rx.field(default_factory=_facts)
    query: str = ""
    category: str | None = "All"
    recently_deleted: Fact | None = None
    labels: rx.Field[Labels] = rx.field(default_factory=lambda: Labels(title="Milky memory"))

    @rx.event
    def search(self, query: str):
        self.query = query.lower()

    @rx.event
    def choose(self, category: str | None):
        self.category = category

    @rx.event
    def edit(self, memory_id: str, text: str):
        self.memories = [replace(fact, text=text) if fact.id == memory_id else fact for fact in self.memories]

    @rx.event
    def delete(self, memory_id: str):
        gone = next(fact for fact in self.memories if fact.id == memory_id)
        self.memories = [fact for fact in self.memories if fact.id != memory_id]
        yield
        self.recently_deleted = gone

    @rx.event
    def undo(self, memory_id: str):
        self.memories.append(next(fact for fact in _facts() if fact.id == memory_id))


def minimal() -> rx.Component:
    return memory_manager(
        memories=MinimalParent.memories,
        categories=["All", "Customers", "Preferences", "Team"],
        category=MinimalParent.category,
        query=MinimalParent.query,
        recently_deleted=MinimalParent.recently_deleted,
        labels=MinimalParent.labels,
        status="ready",
        on_category_change=MinimalParent.choose,
        on_query_change=MinimalParent.search,
        on_edit=MinimalParent.edit,
        on_delete=MinimalParent.delete,
        on_undo_delete=MinimalParent.undo,
    )


def in_drawer() -> rx.Component:
    content = rx.drawer.content(
        rx.drawer.title("Settings"),
        manager(),
        display="block",
        width="360px",
        overflow="auto",
        background="white",
    )
    return rx.drawer.root(
        rx.drawer.trigger(rx.el.button("Open settings")),
        rx.drawer.portal(rx.drawer.overlay(), content),
        direction="left",
    )


def with_slots() -> rx.Component:
    hear = ControlledParent.hear
    return manager(
        row_actions=lambda memory: rx.el.button(
            "Pin ", ControlledParent.props["pin"].to(str), on_click=hear("pin", [memory["id"]])
        ),
        row_badges=lambda memory: rx.el.span("No. ", memory["id"]),
        row_menu=lambda memory: menu_item("Share", on_click=hear("share", [memory["id"]])),
        menu=menu_item("Export", on_click=hear("export", [])),
        notice=rx.el.p("A word from the host"),
        views=[PanelView("import", title="Import", content=rx.el.p("Updates: ", ControlledParent.updates))],
    )


def with_fields() -> rx.Component:
    return manager(
        row_actions=lambda memory: rx.fragment(
            rx.el.input(aria_label=f"Note on {memory['id']}"), rx.el.button(f"File {memory['id']}")
        )
    )


def items() -> rx.Component:
    def item(memory) -> rx.Component:
        return memory_item(memory, key=memory["id"], **logging(edit=2, delete=1, show_history=1, remove=1))

    return memory_list(
        rx.foreach(ControlledParent.memories, item),
        label="Facts",
        recently_deleted=ControlledParent.recently_deleted,
        **logging(undo_delete=1, undo_expired=1),
    )


def lone_item() -> rx.Component:
    return memory_item(
        memory_id="currency",
        text="Kite & Co is billed in GBP",
        scope="workspace",
        recently_deleted=ControlledParent.recently_deleted,
        **logging(**DELETING),
    )


def replies() -> rx.Component:
    def reply(response_id) -> rx.Component:
        drawer = recalled_drawer(
            items=ControlledParent.memories,
            on_regenerate=ControlledParent.hear("regenerate", [response_id]),
            confirm_delete=True,
            **logging(edit=2, remove=1, delete=1),
        )
        return rx.el.article(drawer, aria_label=response_id)

    chip = memory_saved_chip(
        memory_id="length", text="You like short replies", **given("state", "action_error"), **logging(undo=1)
    )
    return rx.fragment(rx.foreach(["reply-1", "reply-2"], reply), chip)


def chip() -> rx.Component:
    return memory_saved_chip(
        memory_id="seats",
        **given("kind", "text", "previous", "state", "action_error"),
        **logging(undo=1, accept=1, open=1),
    )


PAGES = {
    "/test/controlled/chip": lambda: parent_page(chip()),
    "/test/controlled": lambda: parent_page(manager()),
    "/test/controlled/minimal": lambda: parent_page(minimal()),
    "/test/controlled/two": lambda: parent_page(
        manager(id="first"), memory_manager(memories=_facts(), id="second", **logging(edit=2))
    ),
    "/test/controlled/drawer": lambda: parent_page(in_drawer()),
    "/test/controlled/slots": lambda: parent_page(with_slots()),
    "/test/controlled/fields": lambda: parent_page(with_fields()),
    "/test/controlled/items": lambda: parent_page(items()),
    "/test/controlled/item": lambda: parent_page(lone_item()),
    "/test/controlled/replies": lambda: parent_page(replies()),
}

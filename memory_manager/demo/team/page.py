"""The news, the ledger, the queue, the chip and the panel, as one of five sample people sees them."""

import asyncio
import functools

import reflex as rx
from reflex_base.utils.imports import ImportDict

from memory_manager import Memories
from memory_manager.demo.store import store
from memory_manager.demo.team import samples
from memory_manager.demo.team.samples import PEOPLE, PROPOSALS, WORKSPACE, Person
from memory_manager.state import memory_panel, request_queue, shared_ledger, teach_chip
from memory_manager.state.sharing.news import sharing_news
from memory_manager_ui import assets


@functools.cache
def _seed() -> None:
    """On the first visit and not at launch, which two hundred colleagues would slow down."""
    samples.seed(store())


def _is_member(person: Person) -> bool:
    return len(store().as_user(person.user, WORKSPACE).audiences()) > 1


class TeamDemo(rx.State):
    """Lets the browser choose who it is, which only a demo may do."""

    name: rx.Field[str] = rx.field(samples.YUKI.name)
    away: rx.Field[bool] = rx.field(False)
    turn: rx.Field[int] = rx.field(0)

    _answered: bool = False

    @rx.var
    def proposal(self) -> dict[str, str]:
        return PROPOSALS[self.turn % len(PROPOSALS)]._asdict()

    @rx.event
    async def arrive(self) -> None:
        await self._become(self.name)

    @rx.event
    async def become(self, name: str) -> None:
        if name in PEOPLE:
            await self._become(name)

    async def _become(self, name: str) -> None:
        await asyncio.to_thread(_seed)
        self.name, self.away = name, not await asyncio.to_thread(_is_member, PEOPLE[name])
        # The chip is about to start over, and would offer the same fact again.
        if self._answered:
            self.turn, self._answered = self.turn + 1, False

    @rx.event
    def note_answer(self) -> None:
        self._answered = True

    @rx.event
    async def leave_or_rejoin(self) -> None:
        person = PEOPLE[self.name]
        if self.away:
            await asyncio.to_thread(samples.join, store(), person)
        else:
            await asyncio.to_thread(store().workspace(WORKSPACE).remove_member, person.user)
        self.away = not self.away

    @rx.event
    def suggest_another(self) -> None:
        self.turn, self._answered = self.turn + 1, False


async def sample_person(state: rx.State) -> Memories:
    demo = await state.get_state(TeamDemo)
    if not _seed.cache_info().currsize:
        await asyncio.to_thread(_seed)
    return store().as_user(PEOPLE[demo.name].user, WORKSPACE)


class _Page(rx.el.Main):
    def add_imports(self) -> ImportDict:
        return {"": assets.beside(__file__, "team.css")}


def _person_button(person: Person) -> rx.Component:
    return rx.el.button(
        person.name,
        " ",
        rx.el.small(person.role),
        type="button",
        aria_pressed=TeamDemo.name == person.name,
        on_click=TeamDemo.become(person.name),  # type: ignore[operator]
        class_name="demo-button",
    )


def _switch() -> rx.Component:
    return rx.el.section(
        rx.el.p(
            rx.el.strong("Demo only"),
            " Become someone else. In a real app, the login decides who you are.",
            class_name="demo-note",
        ),
        rx.el.div(
            rx.el.div(*map(_person_button, PEOPLE.values()), role="group", aria_label="Sample person"),
            rx.el.button(
                rx.cond(TeamDemo.away, rx.el.span("Rejoin the workspace"), "Leave the workspace"),
                type="button",
                on_click=TeamDemo.leave_or_rejoin,
                class_name="demo-button",
            ),
        ),
        aria_label="Demo only",
        class_name="team-switch",
    )


def _teaching() -> rx.Component:
    return rx.el.div(
        rx.el.h2("Teaching"),
        teach_chip(
            memories=sample_person,
            proposal_id=TeamDemo.turn.to_string(),
            text=TeamDemo.proposal["text"],
            category=TeamDemo.proposal["category"],
            source=TeamDemo.proposal["source"],
            source_url=TeamDemo.proposal["source_url"],
            on_remembered=TeamDemo.note_answer,
            on_dismiss=TeamDemo.note_answer,
        ),
        rx.el.button(
            "Suggest another fact", type="button", on_click=TeamDemo.suggest_another, class_name="demo-button"
        ),
        class_name="team-teaching",
    )


def team_page() -> rx.Component:
    return _Page.create(
        rx.el.h1("Team memory"),
        rx.el.p(
            f"Yuki, Dev and Elif are in the {samples.TEAM} team. Lena and Mo are not.",
            class_name="demo-note",
        ),
        _switch(),
        sharing_news(memories=sample_person),
        rx.el.div(
            rx.el.div(
                shared_ledger(memories=sample_person, include_private=True),
                request_queue(memories=sample_person),
            ),
            rx.el.div(_teaching(), memory_panel(memories=sample_person, browser_history=True)),
            class_name="team-columns",
        ),
        on_mount=TeamDemo.arrive,
        class_name="demo-page team",
    )

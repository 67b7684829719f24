"""A streaming chat. Every line that memory adds or changes ends in `# memory`."""

import reflex as rx

from memory_manager import MemoryStore  # memory
from memory_manager import state as memory  # memory
from memory_manager.agent import Archivist  # memory

from .model import MODEL, stream

store = MemoryStore(".data/memory.db")  # memory
archivist = Archivist(store, agent="Assistant", model=MODEL, past_conversations=True)  # memory


def current(state: rx.State):  # memory
    return store.as_user("you")  # memory


def write(context):  # memory
    return stream(context.prompt, context.messages)  # memory


class Chat(memory.ChatSession, rx.State):  # memory
    @rx.event(background=True)
    async def send(self, form: dict, transcript: str):  # memory
        setup = {"archivist": archivist, "memories": current, "write": write}  # memory
        await memory.stream_reply(self, transcript, form["message"], **setup)  # memory


def exchange(turn) -> rx.Component:
    return rx.flex(
        rx.text(turn.message, weight="bold"),
        rx.text(rx.cond(turn.response_id == Chat.replying, Chat.partial, turn.reply)),  # memory
        memory.memory_chips(memories=current, response_id=turn.response_id),  # memory
        memory.recalled_drawer(memories=current, response_id=turn.response_id),  # memory
        direction="column",
        gap="0.5rem",
    )


def index() -> rx.Component:
    composer = rx.form(
        rx.input(name="message", aria_label="Message", placeholder="Say something", auto_complete=False),
        on_submit=lambda form: Chat.send(form, Chat.transcript),  # memory
        reset_on_submit=True,
    )
    return rx.flex(
        rx.flex(rx.foreach(Chat.turns, exchange), composer, direction="column", gap="1rem", flex="1 20rem"),
        rx.box(memory.memory_panel(memories=current), width="360px"),  # memory
        wrap="wrap",
        gap="2rem",
        padding="1rem",
    )


app = rx.App()
app.add_page(index, title="Assistant")
app.register_lifespan_task(memory.run_maintenance, store=store)  # memory

"""The demo app: the chat, the pages in `pages`, and the gallery."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator

from memory_manager.demo import pages, samples
from memory_manager.demo.chat.assistant import maintain
from memory_manager.demo.chat.page import chat_page
from memory_manager.demo.discovery import DemoPage, pages_in
from memory_manager.demo.gallery import gallery_page
from memory_manager.demo.shell import new_app, shell
from memory_manager.demo.store import settings

PAGES = [
    DemoPage(route="/", title="Chat", content=chat_page, seed=lambda: samples.seed(settings)),
    *pages_in(pages),
    DemoPage(route="/gallery", title="Gallery", content=gallery_page),
]


@contextlib.asynccontextmanager
async def seeded() -> AsyncIterator[None]:
    for page in PAGES:
        await asyncio.to_thread(page.seed)
    yield


app = new_app()
app.register_lifespan_task(seeded)
app.register_lifespan_task(maintain)
for page in PAGES:
    app.add_page(
        functools.partial(shell, page, PAGES), route=page.route, title=f"{page.title} · Memory manager"
    )

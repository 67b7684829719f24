"""A host's chat handler, in miniature."""

from pathlib import Path

import pytest

sqlite_only = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


class Chat:
    def __init__(self, archivist, memories, conversation="c1"):
        self.archivist, self.memories, self.conversation = archivist, memories, conversation
        self.history = []

    def prepare(self, message, **options):
        return self.archivist.prepare(
            self.memories, message, conversation=self.conversation, history=self.history, **options
        )

    def say(self, message, reply=None, *, wait=True, **options):
        context = self.prepare(message, **options)
        reply = context.plain_reply if reply is None else reply
        self.history = [*context.messages, {"role": "assistant", "content": reply}]
        self.learned = self.archivist.observe(context, reply, wait=wait)
        return context

    def end(self):
        return self.archivist.end(self.memories, conversation=self.conversation, wait=True)

    def another(self, conversation):
        return Chat(self.archivist, self.memories, conversation)


def visit(archivist, user, message, reply="Here you are.", *, workspace="acme", conversation="c1"):
    """A whole conversation of one message."""
    chat = Chat(archivist, archivist.store.as_user(user, workspace), conversation)
    chat.say(message, reply)
    chat.end()


def texts(items):
    """Of memories or of hits."""
    return [getattr(item, "memory", item).text for item in items]


def stored(memories, **filters):
    return sorted(texts(memories.browse(limit=1000, **filters).items))


def on_disk(database):
    """Every byte of the SQLite file and its log, in lower case. The -shm file holds only the log's index."""
    files = sorted(path for path in Path(database).parent.iterdir() if not path.name.endswith("-shm"))
    return b"".join(path.read_bytes() for path in files).lower()

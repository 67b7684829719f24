"""Understanding a message with no store, by meaning and by the fallback."""

from datetime import UTC, datetime
from functools import cache

from memory_manager import HashedEmbedder, MiniLMEmbedder
from memory_manager.agent.understanding import topics
from memory_manager.agent.understanding.close_reading.reader import CloseReader
from memory_manager.agent.understanding.examples import Classifier, Senses
from memory_manager.agent.understanding.intents import Forget, Recall, Statement, TakeBack
from memory_manager.agent.understanding.message import understand
from memory_manager.agent.understanding.setting import Setting
from memory_manager.search.model_files import Supply

NOW = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)


class Reader:
    def __init__(self, embed):
        self.classifier = Classifier(embed, CloseReader(Supply()))

    def __call__(self, message, **setting):
        return understand(message, self.classifier, Setting(now=NOW, agent="Milky", **setting))

    def facts(self, message, **setting):
        return [intent for intent in self(message, **setting).intents if isinstance(intent, Statement)]

    def learned(self, message, **setting):
        return [fact.text for fact in self.facts(message, **setting)]

    def orders(self, message):
        """Each command that would be carried out without a question: its name, subject and reach."""
        found = []
        for intent in self(message).intents:
            if isinstance(intent, Statement) and intent.asked:
                found.append(("remember", intent.text, intent.scope))
            elif isinstance(intent, Forget) and intent.sure:
                found.append(("forget", intent.subject, "everything" if intent.everything else "one"))
            elif isinstance(intent, TakeBack) and intent.sure:
                found.append(("forget", "", "latest"))
            elif isinstance(intent, Recall):
                found.append(("recall", intent.subject, ""))
        return found

    def subjects(self, *messages):
        return topics.asked_about(messages, Senses(self.classifier), [])


@cache
def reader(name):
    return Reader({"meaning": MiniLMEmbedder(), "fallback": HashedEmbedder()}[name].embed)


def wrong(messages, find, expected):
    """Every message that is read otherwise, so that one run reports them all."""
    return {message: found for message in messages if (found := find(message)) != expected}

"""Turns, kept by the calls that the Archivist makes, with what each one teaches spelled out."""

import uuid

from memory_manager.service.conversations import sessions, turn_log
from memory_manager.service.conversations.quotes import keeping, retention, search
from memory_manager.service.retrieval.trails import reply_of
from memory_manager.service.runtime import handles

HOUR = 3_600_000_000


class Chat:
    def __init__(self, person, agent="milky", conversation="c1", keep=True):
        self.person, self.agent = person, agent
        self.handle = person.store.as_user(
            person.user, person.workspace, agent=agent, conversation=conversation
        )
        retention.declare(person.store, agent, keep)

    def say(self, question, answer="", *, teaches=(), recalls=False, response_id=None, again=False):
        """`recalls` puts the facts and quotes that match the question on the answer's trail."""
        response_id = response_id or uuid.uuid4().hex
        with handles.writing(self.handle) as step:
            epoch = sessions.carry_on(step, HOUR).epoch
        if recalls:
            self.handle.recall(question, response_id=response_id)
            record(self.handle, response_id, search.find(self.handle, question, k=10))
        draft = keeping.draft(self.handle, response_id, question, answer)
        with handles.writing(self.handle) as step:
            turn_log.link(step, [memory.id for memory in teaches], [response_id])
            keeping.keep(step, draft, epoch, again=again)
        return response_id

    def finds(self, query, **options):
        return [hit.memory.text for hit in search.find(self.handle, query, **{"k": 10, **options})]

    def audible(self):
        """Every quote that any question could bring into a prompt."""
        return set(self.finds("anything", k=1_000, min_score=0))


def sides(page):
    return [tuple(side and side.text for side in (turn.question, turn.answer)) for turn in page.items]


def record(handle, response_id, hits):
    with handles.writing(handle) as step:
        return search.record(step, reply_of(handle, response_id), hits)

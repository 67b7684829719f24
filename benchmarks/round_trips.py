"""How often an operation waits for PostgreSQL, counted on the wire."""

import socket
import statistics
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import count

from sqlalchemy import make_url

from benchmarks import facts
from benchmarks.bench import PERSON, Bench
from benchmarks.chatter import Chatter, messages
from benchmarks.tables import Table, at_most
from memory_manager import HashedEmbedder, MemoryStore

_TARGETS = {"`remember`": 8, "`recall`, recording usage": 6}
_A_TURN = 30


class Relay:
    """Stands between a store and its server. Each wait ends with one ReadyForQuery message."""

    def __init__(self, url: str) -> None:
        server = make_url(url)
        self._server = (server.host, server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        plain = server.update_query_dict({"sslmode": "disable", "gssencmode": "disable"})
        self.url = plain.set(port=self._listener.getsockname()[1]).render_as_string(hide_password=False)
        self._trips = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def usual(self, call: Callable[[str], object], inputs: Sequence[str]) -> int:
        """The median over these inputs."""
        trips = []
        for text in inputs:
            before = self._trips
            call(text)
            trips.append(self._trips - before)
        return statistics.median_high(trips)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._server)
                for end in ends:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for work in (self._ask, self._answer):
                    threading.Thread(target=work, args=ends, daemon=True).start()

    def _ask(self, client: socket.socket, server: socket.socket) -> None:
        with suppress(OSError):
            while data := client.recv(2**16):
                server.sendall(data)
            server.shutdown(socket.SHUT_WR)

    def _answer(self, client: socket.socket, server: socket.socket) -> None:
        with suppress(OSError), client, server, server.makefile("rb") as answers:
            while head := answers.read(5):
                self._trips += head[:1] == b"Z"
                client.sendall(head + answers.read(int.from_bytes(head[1:], "big") - 4))


@contextmanager
def relayed(url: str) -> Iterator[tuple[MemoryStore, Relay]]:
    with closing(Relay(url)) as relay, MemoryStore(relay.url, HashedEmbedder()) as store:
        yield store, relay


def measure(url: str, *, member: bool, samples: int) -> dict[str, int]:
    """By operation, with 200 facts and some earlier conversations. A member has shared facts too."""
    texts, replies = facts.facts(200 + samples), map(str, count())
    known, new = texts[:200], texts[200:]
    with relayed(url) as (store, relay):
        person = store.as_user(PERSON)
        if member:
            facts.join_a_team(store)
        person.remember_many(facts.memories(known, mixed=member))
        chatter, said = Chatter(store), messages(known, samples)
        for question in said["a question"]:
            chatter.turn(question)
        recall = partial(person.recall, k=10, min_score=0)
        return {
            "`remember`": relay.usual(person.remember, new),
            "`recall`, recording usage": relay.usual(
                lambda question: recall(question, response_id=next(replies)), said["a question"]
            ),
            **{f"A turn: {kind}": relay.usual(chatter.turn, some) for kind, some in said.items()},
        }


def run(bench: Bench) -> Iterator[Table]:
    table = Table("Round trips to PostgreSQL", ("Operation", "Private facts", "Target", "Mixed, in a team"))
    alone, member = (
        measure(bench.new_postgresql(), member=member, samples=bench.scaled(20, least=2))
        for member in (False, True)
    )
    for name, trips in alone.items():
        table.add(name, str(trips), at_most(trips, _TARGETS.get(name, _A_TURN), "{}"), str(member[name]))
    yield table

"""Cases for a last pass, aimed at what the first two leave wrong: above all, news of some other fact."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from benchmarks import dialogues
from benchmarks.bench import DATA as BENCHMARKS
from memory_manager.agent.understanding.sentences import is_question
from training import cases
from training.cases import DATA, MEANT, Case, Group, alone, beside, marked

_COMMANDS = ("missed-command", "two-commands", "take-back", "command-and-request")
_FROM_OTHER_GROUPS = 3_000


def people() -> Iterator[list[Group]]:
    """Each one's facts. A `+` outdates only the fact above it, and a `-` none of them."""
    for block in (DATA / "people.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        found: list[Group] = []
        for line in block.splitlines():
            if line[0] == "#":
                found.append(Group(marked(line[2:]), []))
            else:
                found[-1].messages.append((line[0] == "+", marked(line[2:])))
        yield found


def strangers(chance: random.Random) -> Iterator[Case]:
    """News beside a fact that it leaves true. Most are too easy to be worth training on."""
    for facts in people():
        for group in facts:
            for _, said in group.messages:
                yield from (beside(one.known, said, False) for one in facts if one is not group)
    found = [*cases.groups("marked-changes.txt"), *cases.groups("changes.txt")]
    for _ in range(_FROM_OTHER_GROUPS):
        one, other = chance.sample(found, 2)
        if cases.likeness(one.known.text, other.known.text) < 0.2:
            yield beside(other.known, one.messages[chance.randrange(3)][1], False)


def _idle(chat: dict[str, Any]) -> list[str]:
    """Its remarks that hold nothing lasting, and take nothing back."""
    telling = {one[key] for one in (*chat["facts"], *chat["changes"]) for key in one if key.endswith("at")}
    idle = (message for at, message in enumerate(chat["messages"]) if at not in telling)
    return [message for message in idle if not is_question(message) and not set(message) & set("[]{}")]


def _new(chance: random.Random) -> Iterator[Case]:
    for group in (group for facts in people() for group in facts):
        for outdates, said in group.messages:
            yield beside(group.known, said, outdates)
            if chance.random() < 0.45:
                yield alone(said, **({"news": True} if said.tells else {}))
    for group in cases.groups("feints.txt"):
        for outdates, said in group.messages:
            yield beside(group.known, said, outdates)
            yield Case(said.text, whole={"news": True, **MEANT} if outdates else {"untrue": True})
    for line in (DATA / "review-facts.txt").read_text(encoding="utf-8").splitlines():
        yield alone(marked(line), news=False)
    for label, message in cases.table(DATA / "review-messages.tsv"):
        yield cases.labelled(message, label)
    for known, messages in (*cases.groups("slips.txt"), *cases.groups("visits.txt")):
        yield from (beside(known, said, outdates) for outdates, said in messages)
    for chat in dialogues.read(BENCHMARKS / "chats-tuning.jsonl"):
        yield from (alone(marked(text), news=False) for text in _idle(chat) if chance.random() < 0.3)
    for case in dialogues.read(BENCHMARKS / "dialogues-tuning.jsonl"):
        last = [step["say"] for step in case["steps"] if "say" in step][-1:]
        if last and case["kind"] in (*_COMMANDS, "pasted-command"):
            yield Case(last[0], whole={"invented": case["kind"] == "pasted-command"})


def drawn(chance: random.Random, outdates: Callable[[Sequence[Case]], Sequence[float]]) -> list[Case]:
    """`outdates` is the network so far, which picks the cases that it finds hard."""
    tried = list(strangers(chance))
    likelihoods = outdates(tried)
    found = [case for case in cases.drawn(chance) if chance.random() < 0.35]
    for _ in range(2):
        found += _new(chance)
        found += (
            c for c, likely in zip(tried, likelihoods, strict=True) if chance.random() < 0.04 + 2 * likely
        )
    return found

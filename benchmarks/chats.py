"""Plays a whole chat, in which someone states some facts and changes two, and counts what became of each."""

from collections import Counter
from typing import Any

from benchmarks.dialogues import Player


def _held(player: Player) -> tuple[dict[str, str], set[frozenset[str]]]:
    texts = {memory.id: memory.text for memory in player.person.browse(limit=1000).items}
    return texts, {frozenset((pair.first.id, pair.second.id)) for pair in player.person.conflicts()}


def play(chat: dict[str, Any], player: Player) -> Counter[str]:
    changes = {change["new_at"]: change for change in chat["changes"]}
    telling = {*changes, *(one["old_at"] for one in chat["changes"]), *(one["at"] for one in chat["facts"])}
    counts: Counter[str] = Counter()
    taught: dict[int, set[str]] = {}
    for at, message in enumerate(chat["messages"]):
        before, open_before = _held(player)
        player.say(message)
        after, open_after = _held(player)
        taught[at] = after.keys() - before.keys()
        edited = {id_ for id_, text in before.items() if after.get(id_) != text}
        disputed = {id_ for pair in open_after - open_before for id_ in pair} & before.keys()
        meant = taught[changes[at]["old_at"]] if at in changes else set()
        if at in changes:
            outcome = "updated" if edited & meant else "asked" if disputed & meant else "missed"
            counts[outcome if meant else "old not learned"] += 1
        counts["wrongly updated"] += bool(edited - meant)
        counts["wrongly asked"] += bool(disputed - meant)
        if at not in telling:
            counts.update({"idle": 1, "junk": bool(taught[at])})
    kept = "\n".join(player.facts()).casefold()
    found = sum(fact["word"].casefold() in kept for fact in chat["facts"])
    counts.update({"facts": len(chat["facts"]), "kept": found, "changes": len(changes)})
    faults = counts["junk"] + counts["wrongly updated"] + counts["wrongly asked"]
    counts["right"] = not faults and found == len(chat["facts"]) and counts["updated"] == len(changes)
    counts["messages"] = len(chat["messages"])
    return counts

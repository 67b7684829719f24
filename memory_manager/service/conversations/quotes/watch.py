"""Following the facts that bear on one archive, at the cost of those that have changed."""

from collections import defaultdict
from collections.abc import Mapping

from memory_manager.domain.moments import NEVER
from memory_manager.service.conversations.quotes import verdicts
from memory_manager.service.conversations.quotes.likeness import Gist
from memory_manager.service.conversations.quotes.verdicts import Verdict, Wording
from memory_manager.service.conversations.quotes.web import Web
from memory_manager.service.runtime.core import Step
from memory_manager.storage import partitions, quote_ties
from memory_manager.storage.partitions import Mark
from memory_manager.storage.quotes import Archive


class Watch:
    def __init__(self) -> None:
        self.withdrawn: dict[Wording, Gist] = {}
        self.unsifted: dict[Wording, bool] = {}
        """Those whose echoes in other words are still to be found, and whether keywords have been tried."""
        self._marks: Mapping[str, Mark] = {}
        self._by_fingerprint: defaultdict[str, set[int]] = defaultdict(set)
        self._good_from = self._good_until = NEVER

    def catch_up(self, step: Step, archive: Archive, web: Web) -> list[Wording]:
        """Returns what has newly been withdrawn. If a read fails, nothing has changed."""
        marks = partitions.marks(step.tx, step.partitions)
        found = self._judge(step, archive, web, self._stale(step, web, marks))
        twins = {
            no for v in found.values() for mark in v.fingerprints for no in self._by_fingerprint.get(mark, ())
        }
        found |= self._judge(step, archive, web, twins - found.keys())
        new = [wording for v in found.values() for wording in v.withdrawn if wording not in self.withdrawn]
        sifted = quote_ties.sifted(step.tx, archive.partition, {wording.memory_no for wording in new})

        for no, verdict in found.items():
            self._replace(no, web.verdicts.get(no), verdict)
            web.judge(no, verdict)
        for wording in new:
            self.withdrawn[wording] = Gist(wording.text, wording.replacement)
            if sifted.get((wording.memory_no, wording.version), -NEVER) < wording.until:
                self.unsifted[wording] = False
        if found:
            self._good_until = min(verdict.good_until for verdict in web.verdicts.values())
        self._marks, self._good_from = marks, step.now
        return new

    def _stale(self, step: Step, web: Web, marks: Mapping[str, Mark]) -> set[int]:
        stale = set(web.unjudged)
        epochs, known = ({key: mark.epoch for key, mark in each.items()} for each in (marks, self._marks))
        if epochs != known or not self._good_from <= step.now < self._good_until:
            stale.update(web.verdicts)
        for key, mark in marks.items():
            after = self._marks[key].revision if known.get(key) == mark.epoch else None
            if after == mark.revision:
                continue
            if after is not None:
                step.tx.ahead(partitions.departures, step.tx, key, after)
            for no, fingerprint, corrected in quote_ties.changed_facts(step.tx, key, after):
                if corrected or no in web.verdicts:
                    stale.add(no)
                stale.update(self._by_fingerprint.get(fingerprint, ()))
            if after is not None:
                stale.update(no for no in partitions.departures(step.tx, key, after) if no in web.verdicts)
        return stale

    def _judge(self, step: Step, archive: Archive, web: Web, nos: set[int]) -> dict[int, Verdict]:
        return verdicts.reach(step, archive.agent, nos, web.contact) if nos else {}

    def _replace(self, no: int, old: Verdict | None, new: Verdict) -> None:
        for wording in set(old.withdrawn if old else ()).difference(new.withdrawn):
            del self.withdrawn[wording]
            self.unsifted.pop(wording, None)
        for fingerprint in new.fingerprints:
            self._by_fingerprint[fingerprint].add(no)

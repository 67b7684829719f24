"""All that one person can do with memory. Each method checks its arguments and hands on the work."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from memory_manager.domain import validation
from memory_manager.domain.conversations import Conversation, Notice, PastTurn, PastTurns
from memory_manager.domain.errors import InvalidInput, NotAllowed
from memory_manager.domain.moments import NEVER
from memory_manager.domain.types import (
    DEFAULT_CATEGORY,
    DEFAULT_CHANNEL,
    Audience,
    AudienceChoice,
    Candidate,
    Conflict,
    Dossier,
    Hit,
    ImportBatch,
    Knowledge,
    LedgerEntry,
    Lifetime,
    Member,
    Memory,
    NewMemory,
    Offered,
    Outcome,
    Page,
    Request,
    Scope,
    SharingNews,
    Sort,
    Source,
    Usage,
)
from memory_manager.service.conflicts import pairs
from memory_manager.service.conversations import channels, deletions, erasures, notes, notices, sessions
from memory_manager.service.conversations.quotes import keeping, past, removal, search
from memory_manager.service.facts import admission, bulk, corrections, history, imports
from memory_manager.service.facts.drafts import draft, draft_all, texts_of
from memory_manager.service.facts.intake import Progress, intake
from memory_manager.service.retrieval import candidates, filters, matches, orders, pages, trails
from memory_manager.service.retrieval.trails import reply_of
from memory_manager.service.runtime import results
from memory_manager.service.runtime.handles import Handle, now, reading, scoring_for, writing
from memory_manager.service.runtime.tracing import all_traced
from memory_manager.service.sharing import audiences, decisions, news, ownership
from memory_manager.service.sharing.requests import present_requests, visible_requests

if TYPE_CHECKING:
    from memory_manager.service.store import MemoryStore


@all_traced(but=("dossiers",))
class Memories(Handle):
    """One person's memory in one workspace, from `MemoryStore.as_user`. Safe to share between threads.

    Attributes:
        store: The store that it came from.
        user: The person.
        workspace: The workspace.
        agent: The agent that acts for them, if any. It cannot erase, transfer or widen.
        conversation: The conversation that this is happening in, if any.
    """

    store: "MemoryStore"

    # Learning

    def remember(
        self,
        text: str,
        *,
        category: str = DEFAULT_CATEGORY,
        source: Source | str | None = None,
        expires_at: datetime | None = None,
        audience: Audience = "me",
        team: str | None = None,
        scope: Scope = "workspace",
        lifetime: Lifetime = "long",
        agent_only: bool = False,
        key: str | None = None,
        pinned: bool = False,
        metadata: dict[str, Any] | None = None,
    ) -> Memory:
        """Store a fact, or return the one that it repeats. Different facts with one `key` conflict.

        `metadata` is a JSON object of up to 8,192 bytes, which only the fact's owner is shown.
        """
        # Unvalidated here, so that every mistake is an InvalidInput from `draft`.
        item = NewMemory.model_construct(
            text=text,
            category=category,
            source=source,
            expires_at=expires_at,
            audience=audience,
            team=team,
            scope=scope,
            lifetime=lifetime,
            agent_only=agent_only,
            key=key,
            pinned=pinned,
            metadata=metadata,
        )
        return admission.remember(self, [draft(self, item, now(self.store))])[0]

    def remember_many(self, items: Iterable[str | NewMemory]) -> list[Memory]:
        """One memory for each item, in order. If any item is refused, none is stored."""
        return admission.remember(self, draft_all(self, items))

    def offer(self, items: Iterable[str | NewMemory]) -> list[Offered]:
        """Like `remember_many`, with an outcome for each item in place of `NotRemembered` or `Refused`."""
        drafts = draft_all(self, items)
        with intake(self, texts_of(drafts)) as write:
            return admission.offer(write, drafts)

    def import_memories(
        self, items: Iterable[str | NewMemory], *, progress: Progress | None = None
    ) -> ImportBatch:
        """Store private facts as one batch. Text that the person deleted or corrected is "forgotten"."""
        return imports.add(self, draft_all(self, items, importing=True), progress)

    def preview_import(self, items: Iterable[str | NewMemory]) -> tuple[Outcome, ...]:
        """The outcomes that `import_memories` would give now. Nothing is embedded or stored."""
        return imports.preview(self, draft_all(self, items, importing=True))

    def undo_import(self, batch_id: str) -> int:
        """Take back what an import added and the person has not shared since. Returns how many went."""
        with writing(self) as step:
            return imports.undo(step, batch_id)

    @property
    def paused(self) -> bool:
        """While memory is paused, nothing is learned or recalled for this person in this workspace."""
        with reading(self) as step:
            return step.viewer.paused

    def pause(self) -> None:
        """Stop learning and recalling. The person can still browse and correct what is stored."""
        with writing(self) as step:
            admission.set_paused(step, True)

    def resume(self) -> None:
        """End a pause."""
        with writing(self) as step:
            admission.set_paused(step, False)

    # Finding

    def recall(
        self,
        query: str,
        *,
        k: int = 5,
        min_score: float | None = None,
        response_id: str | None = None,
        label: str | None = None,
        exclude: Iterable[str] = (),
        since: datetime | None = None,
        until: datetime | None = None,
        category: str | None = None,
        where: Mapping[str, Any] | None = None,
    ) -> list[Hit]:
        """The best matches, best first. With a `response_id`, each is recorded as a use by that answer.

        The default floor keeps unrelated facts out; `min_score=0` gives `k` whenever `k` exist.
        `since` (inclusive) and `until` (exclusive) go by when a fact was learned, its `source.at`.
        `category` is in any case. `where` keeps this person's own facts whose metadata has all those values.
        """
        query = validation.string(query, "query", None).strip()[: validation.MAX_TEXT]
        k = validation.whole_number(k, "k", least=0)
        floor = None if min_score is None else validation.score(min_score, "min_score")
        label = validation.optional_string(label, "label", validation.MAX_LABEL)
        left_out = validation.ids(exclude, "exclude")
        reply = None if response_id is None else reply_of(self, response_id)
        wanted = filters.filter_of(category=category, since=since, until=until, where=where)
        with scoring_for(self, floor):
            return matches.recall(self, query, k, floor, left_out, reply, label, wanted)

    def explain(
        self,
        query: str,
        *,
        k: int = 5,
        min_score: float | None = None,
        limit: int = 10,
        agent: str | None = None,
    ) -> list[Candidate]:
        """What `recall` would return, then the best of the rest with why they were left out. Never a use.

        A person may name an `agent`, to see its recall. An agent is shown only what it could recall.
        """
        query = validation.string(query, "query", None).strip()[: validation.MAX_TEXT]
        floor = None if min_score is None else validation.score(min_score, "min_score")
        k, limit = validation.whole_number(k, "k", least=0), validation.whole_number(limit, "limit")
        agent = validation.optional_identifier(agent, "agent") or self.agent
        if self.agent not in (None, agent):
            raise NotAllowed("An agent can explain only its own recall.")
        with scoring_for(self, floor):
            return candidates.candidates(self, query, k, floor, limit, agent)

    def get(self, id: str) -> Memory:
        """A live memory that this person can read."""
        with reading(self) as step:
            return results.one(step, step.readable(id))

    def browse(
        self,
        query: str = "",
        *,
        category: str | None = None,
        limit: int = 50,
        cursor: str | None = None,
        scope: Scope | None = None,
        audience: Audience | None = None,
        shared: bool | None = None,
        learned_by: str | None = None,
        conversation: str | None = None,
        include_archived: bool = False,
        related: bool = True,
        pinned: bool | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        source: str | None = None,
        used: bool | None = None,
        sort: Sort | None = None,
        where: Mapping[str, Any] | None = None,
    ) -> Page:
        """Memories in which every typed word starts a word of the text, category or source. Never a use.

        A person sees every scope; an agent sees only what it could recall. `conversation` keeps that
        conversation's own memories, archived or not. `related=False` saves embedding the query.
        `since`, `until`, `category` and `where` are as in `recall`. `source` is a whole label.
        `used=False` keeps what no answer has relied on. With a `sort` they are not grouped by category.
        """
        query = validation.string(query, "query", validation.MAX_TEXT).strip()
        wanted = filters.filter_of(
            category=category,
            scope=scope,
            audience=audience,
            shared=shared,
            learned_by=learned_by,
            conversation=conversation,
            include_archived=include_archived,
            pinned=pinned,
            since=since,
            until=until,
            source=source,
            used=used,
            where=where,
        )
        sort = None if sort is None else validation.choice(sort, "sort", Sort)
        after = None if cursor is None else orders.read_cursor(cursor)
        return pages.browse(
            self, query, wanted, sort, validation.whole_number(limit, "limit"), after, related
        )

    def count(self, *, owned: bool = False) -> int:
        """How many memories this person sees, or with `owned`, how many `clear_all` would delete."""
        with reading(self) as step:
            return pages.count(step, owned)

    # Correcting

    def edit(
        self, id: str, text: str, *, version: int | None = None, source: Source | str | None = None
    ) -> Memory:
        """Add a version with new text. Raises `StaleVersion` if `version` is given and is not the latest."""
        text = validation.text(text)
        version = None if version is None else validation.whole_number(version, "version", least=0)
        new_source = None if source is None else validation.source(source, now(self.store))
        with intake(self, [text]) as write:
            return corrections.edit(write, id, text, version, new_source)

    def update(
        self,
        id: str,
        *,
        category: str | None = None,
        expires_at: datetime | EllipsisType | None = ...,
        pinned: bool | None = None,
        agent_only: bool | None = None,
        metadata: Mapping[str, Any] | None = None,
        text: str | None = None,
        version: int | None = None,
    ) -> Memory:
        """Change the category, the expiry or the pin. `expires_at=None` takes the expiry away.

        `agent_only=False` opens a fact to all of the person's agents, which only the person can do.
        `metadata` replaces all that there was, so `{}` takes it away.
        `text` and `version` are as in `edit`, and all of the changes are made or none.
        """
        wanted = corrections.details(category, expires_at, pinned, metadata)
        texts = [] if text is None else [validation.text(text)]
        version = None if version is None else validation.whole_number(version, "version", least=0)
        with intake(self, texts) as write:
            if texts or version is not None:
                corrections.edit(write, id, texts[0] if texts else None, version, along=wanted)
            if agent_only is not None:
                wanted["agent"] = corrections.restriction(
                    write, id, validation.flag(agent_only, "agent_only")
                )
            return corrections.update(write, id, **wanted)

    def update_many(
        self,
        ids: Iterable[str],
        *,
        category: str | None = None,
        expires_at: datetime | EllipsisType | None = ...,
        pinned: bool | None = None,
    ) -> list[Memory]:
        """`update`, for all of these or none."""
        wanted = dict.fromkeys(validation.ids(ids), corrections.details(category, expires_at, pinned))
        with writing(self) as step:
            return bulk.update(step, wanted)

    def keep(self, id: str) -> Memory:
        """Make a memory long-term, so that it neither fades nor ends with its conversation."""
        with writing(self) as step:
            return corrections.update(step, id, lifetime="long")

    def delete(self, id: str) -> None:
        """Leave a tombstone, which `restore` lifts. A person's stops agents learning the same fact again.

        Like `restore` and `erase`, this also takes a quote's id.
        """
        deletions.delete(self, [validation.identifier(id, "id")])

    def delete_many(self, ids: Iterable[str]) -> int:
        """`delete`, for all of these or none. Returns how many were not deleted already."""
        return len(deletions.delete(self, validation.ids(ids)))

    def clear_all(self) -> int:
        """Delete every memory here that this person owns, and their quotes, restorably. Counts the former."""
        return len(deletions.clear(self).memories)

    def restore(self, id: str) -> Memory:
        """Bring back a deleted, retracted, expired or pruned memory. An expiry that has passed is lifted."""
        return deletions.restore(self, [validation.identifier(id, "id")])[0]

    def restore_many(self, ids: Iterable[str]) -> list[Memory]:
        """`restore`, for all of these or none. `Refused.ids` names those that a policy keeps out."""
        return deletions.restore(self, validation.ids(ids))

    def erase(self, id: str) -> None:
        """Remove every version's text, source, key and vector for good. The ledger keeps that it happened."""
        erasures.erase(self, [validation.identifier(id, "id")])

    def erase_many(self, ids: Iterable[str]) -> int:
        """`erase`, for all of these or none. Returns how many were not erased already."""
        return erasures.erase(self, validation.ids(ids))

    # History

    def history(self, id: str, *, limit: int = 1_000) -> list[LedgerEntry]:
        """The latest `limit` events, oldest first, leaving out versions that were not for this reader."""
        limit = validation.whole_number(limit, "limit")
        with reading(self) as step:
            return history.entries(step, id)[-limit:]

    def recently_deleted(
        self, query: str = "", *, limit: int = 50, shared: bool | None = None
    ) -> list[Memory]:
        """What this person could restore or erase, newest first: deleted, retracted, expired or pruned.

        `query` is as in `browse`. `shared=True` lists only shared facts, and False only private ones.
        """
        query = validation.string(query, "query", validation.MAX_TEXT).strip()
        limit = validation.whole_number(limit, "limit")
        if shared not in (True, False, None):
            raise InvalidInput("shared must be True, False or None.")
        with reading(self) as step:
            return results.several(step, history.removed(step, limit, shared, query))

    def dossiers(self) -> Iterator[Dossier]:
        """Every live fact that this person owns, oldest first, with history and uses, at one moment."""
        return history.dossiers(self)

    # Answers

    def usages(self, id: str, *, limit: int = 100) -> list[Usage]:
        """This person's own answers that relied on a memory, newest first."""
        limit = validation.whole_number(limit, "limit")
        with reading(self) as step:
            return trails.usages(step, id, limit)

    def recalled_for(self, response_id: str) -> list[Hit]:
        """What went into an answer and this person may still see, by score, with the text as it was."""
        reply = reply_of(self, response_id)
        return sorted(
            [*trails.hits_in(self, reply), *search.hits_in(self, reply)], key=lambda hit: -hit.score
        )

    def reply_label(self, response_id: str) -> Usage | None:
        """The label and time of one of this person's answers, if any memory went into it."""
        return trails.label_of(self, reply_of(self, response_id))

    def record_preloaded(
        self, response_id: str, hits: Iterable[Hit], *, label: str | None = None
    ) -> list[Hit]:
        """Put memories that were loaded without matching a query on an answer's trail. They are not uses.

        Returns those that belong in its context: still readable, and not removed from it by the person.
        """
        label = validation.optional_string(label, "label", validation.MAX_LABEL)
        return trails.record_hits(self, response_id, label, "preloaded", validation.several(hits, "hits"))

    def attach_knowledge(
        self, response_id: str, chunks: Iterable[Knowledge], *, query: str = ""
    ) -> list[Hit]:
        """Put the host's own retrieved chunks on an answer's trail. `query` chooses the phrase to mark.

        Returns those that belong in its context, which leaves out any that the person removed from it.
        """
        reply, query = reply_of(self, response_id), validation.string(query, "query", None)
        given = validation.several(chunks, "chunks")
        with writing(self) as step:
            return trails.attach(step, reply, given, "knowledge", query)

    def remove_from_reply(self, response_id: str, id: str) -> None:
        """Drop a memory, quote or chunk from one answer's context. It stays out if that is made again."""
        trails.exclude(self, reply_of(self, response_id), id, self.recalled_for(response_id))

    def removed_from_reply(self, response_id: str) -> list[str]:
        """The ids to pass as `exclude` when an answer is regenerated under a new response id."""
        return trails.excluded(self, reply_of(self, response_id))

    def discard_trail(self, *response_ids: str) -> None:
        """Forget what went into a failed reply, or a deleted chat's replies. They no longer count as uses."""
        replies = [reply_of(self, one) for one in validation.several(response_ids, "response_ids")]
        trails.discard(self, replies)

    def notices(self, response_id: str) -> list[Notice]:
        """What a chat turn did to memory, in order, as far as this person may still see it."""
        with reading(self) as step:
            return notices.of_reply(step, response_id)

    def act_on(self, notice_id: str) -> None:
        """Press a notice's button: undo, restore, resume or accept. Does nothing unless it is open."""
        notices.act_on(self, notice_id)

    def decline_notice(self, notice_id: str) -> None:
        """Say no to an open notice that asks. Neither `act_on` nor a "yes" in the chat accepts it then."""
        notices.decline(self, notice_id)

    # Conflicts

    def conflicts(self) -> list[Conflict]:
        """Every open pair of which this person can read both sides, newest first."""
        with reading(self) as step:
            return pairs.all_open(step)

    def keep_this(self, id: str, other_id: str) -> Request | None:
        """Settle a pair by deleting the other side, which `restore` undoes.

        If the other side is someone else's, this asks for its retraction and returns the request.
        """
        with writing(self) as step:
            return pairs.keep_this(step, id, other_id)

    def keep_both(self, id: str, other_id: str) -> None:
        """Settle a pair for this person, for good."""
        with writing(self) as step:
            pairs.keep_both(step, id, other_id)

    # Sharing

    def audiences(self) -> list[AudienceChoice]:
        """Whom this person could share with, narrowest first: themselves, each of their teams, the org."""
        with reading(self) as step:
            return audiences.choices(step)

    def readers(self, id: str) -> list[Member]:
        """Who can read a memory now."""
        with reading(self) as step:
            return audiences.readers(step, step.readable(id))

    def set_audience(
        self, id: str, audience: Audience, *, team: str | None = None, keep_source: bool = True
    ) -> Memory:
        """Widen or narrow a fact. New readers see this version and later ones, never the earlier."""
        audience = validation.choice(audience, "audience", Audience)
        team = validation.optional_identifier(team, "team")
        with intake(self) as write:
            record = audiences.change(write, write.readable(id), audience, team, keep_source)
            return results.one(write, record)

    def propose_audience(self, id: str, audience: Audience, *, team: str | None = None) -> Request:
        """An agent's way to widen: the person approves or declines."""
        audience = validation.choice(audience, "audience", Audience)
        team = validation.optional_identifier(team, "team")
        with writing(self) as step:
            return audiences.propose(step, id, audience, team)

    def transfer(self, id: str, to: str, *, keep_source: bool = True) -> Memory:
        """Hand a shared fact to someone who can read it."""
        to = validation.identifier(to, "to")
        with writing(self) as step:
            return ownership.transfer(step, id, to, keep_source)

    def claim(self, id: str) -> Request | None:
        """Ask to own someone else's fact. In a leaver's window it is taken at once, and this returns None."""
        with writing(self) as step:
            return ownership.claim(step, id)

    def retract(self, id: str) -> Request | None:
        """The owner's retraction is immediate and returns None. Anyone else's is a request."""
        with writing(self) as step:
            return ownership.retract_or_ask(step, id)

    def requests(self) -> list[Request]:
        """What waits for this person to decide, and what they asked of others, oldest first."""
        with reading(self) as step:
            return present_requests(step, visible_requests(step))

    def approve(self, request_id: str, *, keep_source: bool = True) -> None:
        """Grant a request. Approving an `adopt` request makes the moderator the owner."""
        with intake(self) as write:
            decisions.approve(write, request_id, keep_source)

    def decline(self, request_id: str) -> None:
        """Refuse a request. Declining to adopt a leaver's org fact retracts it."""
        with writing(self) as step:
            decisions.decline(step, request_id)

    def withdraw(self, request_id: str) -> None:
        """Take back one's own request."""
        with writing(self) as step:
            decisions.withdraw(step, request_id)

    def sharing_news(self, *, limit: int = 50) -> list[SharingNews]:
        """How this person's requests ended, and what others did to their shared facts. Newest first."""
        limit = validation.whole_number(limit, "limit")
        with reading(self) as step:
            return news.latest(step, limit)

    def dismiss_news(self, ids: Iterable[str]) -> None:
        """Take these off `sharing_news`. Unknown ids are ignored."""
        ids = validation.ids(ids)
        with writing(self) as step:
            news.dismiss(step, ids)

    # Conversations

    def conversations(
        self, *, channel: str | None = None, include_archived: bool = False, limit: int = 100
    ) -> list[Conversation]:
        """The most recently active first. An agent sees only its own."""
        channel = validation.optional_identifier(channel, "channel")
        return sessions.latest(self, channel, include_archived, validation.whole_number(limit, "limit"))

    def channels(self) -> list[str]:
        """The default channel, then every other that holds one of these conversations."""
        with reading(self) as step:
            return [DEFAULT_CHANNEL, *channels.names(step)]

    def update_conversation(
        self, id: str, *, name: str | None = None, channel: str | None = None, archived: bool | None = None
    ) -> Conversation:
        """Rename, move, archive or unarchive. Archiving ends a conversation and keeps its working notes."""
        id = validation.identifier(id, "id")
        changes: dict[str, object] = {}
        if name is not None:
            changes["name"] = validation.text(name, "name", validation.MAX_NAME)
        if channel is not None:
            changes.update(channel=validation.identifier(channel, "channel"), channel_chosen=True)
        with writing(self) as step:
            return sessions.update(step, id, archived, **changes)

    def notes(self) -> dict[str, str]:
        """This conversation's scratchpad. Notes are never recalled and never put in a prompt."""
        with reading(self) as step:
            return {} if step.viewer.paused else {key: note.text for key, note in notes.by_key(step).items()}

    def set_note(self, key: str, text: str) -> Memory:
        """Write or replace a working note. Raises `NotRemembered` while memory is paused."""
        return notes.put(self, key, text)

    def delete_note(self, key: str) -> None:
        """Take a note off the scratchpad, if it is there."""
        with writing(self) as step:
            notes.delete(step, key)

    # Past conversations

    @property
    def offers_past_conversations(self) -> bool:
        """Whether some agent keeps conversations, or some of this person's are still kept."""
        return past.offered(self)

    @property
    def keeps_conversations(self) -> bool:
        """The person's own switch, which is on until they turn it off."""
        with reading(self) as step:
            return step.viewer.keeps_conversations

    def keep_conversations(self, keep: bool) -> None:
        """While this is off, no turn is kept and no quote is recalled. Those that are there stay listed."""
        keep = validation.flag(keep, "keep")
        with writing(self) as step:
            keeping.set_wanted(step, keep)

    @property
    def has_past_turns(self) -> bool:
        """Whether `past_turns()` would list any."""
        return past.any_listed(self)

    def past_turns(
        self,
        query: str = "",
        *,
        conversation: str | None = None,
        limit: int = 50,
        cursor: str | None = None,
        deleted: bool = False,
    ) -> PastTurns:
        """Kept turns in which every typed word starts a word, newest first. Never a use.

        `deleted=True` lists instead what was forgotten, or fell with a deleted fact. An agent sees only
        what it could recall.
        """
        wanted = past.Wanted(
            validation.string(query, "query", validation.MAX_TEXT),
            validation.optional_identifier(conversation, "conversation"),
            validation.flag(deleted, "deleted"),
        )
        before = NEVER if cursor is None else past.read_cursor(cursor)
        return past.page(self, wanted, validation.whole_number(limit, "limit"), before)

    def past_turn(self, response_id: str) -> PastTurn | None:
        """The question and answer of one reply, silenced or not. None if neither is kept."""
        return past.turn(self, validation.identifier(response_id, "response_id"))

    def get_quote(self, id: str) -> Memory:
        """One quote, even if it is silenced or deleted."""
        return past.quote(self, validation.identifier(id, "id"))

    def delete_turn(self, response_id: str) -> list[str]:
        """Delete both sides of a turn. Returns their ids, for `restore_quotes`. Its facts stay."""
        response_id = validation.identifier(response_id, "response_id")
        with writing(self) as step:
            return removal.delete_turn(step, response_id)

    def delete_conversation(self, id: str) -> list[str]:
        """Delete a conversation's quotes. Returns their ids, for `restore_quotes`. Its facts stay."""
        id = validation.identifier(id, "id")
        with writing(self) as step:
            return removal.delete_conversation(step, id)

    def restore_quotes(self, ids: Iterable[str]) -> None:
        """Bring back deleted quotes: all of these, or none."""
        ids = validation.ids(ids)
        with writing(self) as step:
            removal.restore(step, ids)

    def erase_quotes(self, ids: Iterable[str]) -> None:
        """Remove quotes for good, with the replies that drew on them: all of these, or none."""
        ids = validation.ids(ids)
        erasures.erase_quotes(self, lambda step: removal.held(step, ids, erased_too=True))

    def erase_turn(self, response_id: str) -> None:
        """`erase_quotes`, for both sides of a turn."""
        response_id = validation.identifier(response_id, "response_id")
        erasures.erase_quotes(self, lambda step: removal.of_turn(step, response_id))

    def erase_conversation(self, id: str) -> None:
        """`erase_quotes`, for a whole conversation."""
        id = validation.identifier(id, "id")
        erasures.erase_conversation(self, id)

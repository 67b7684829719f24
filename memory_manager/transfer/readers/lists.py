"""The memories among a text's blocks: in plain lists, in notes, and in what Claude and ChatGPT write out."""

import re
from collections.abc import Iterator, Sequence

from memory_manager.transfer.entries import Entry, collect
from memory_manager.transfer.readers import marks, wrapping
from memory_manager.transfer.readers.blocks import Block
from memory_manager.transfer.readers.fields import SIDE_NOTES, entry_of, keyword, meaning_of
from memory_manager.transfer.readers.leftovers import holds_words

_EMPHASISED = re.compile(
    r"\*\*([^*]{1,60})\*\*:?|\*([^*\s][^*]{0,30})\*:?|<(?:summary|h\d)>([^<]{1,60})</\w+>"
)
_TITLE = re.compile(
    r"model set context|(?:[\w-]+ ){0,2}memor(?:y|ies)(?: export| list)?|\w+\.md(?: .*)?", re.IGNORECASE
)
# With no mark of a heading, only these are safe to take for one: "Has a poor memory" is a fact.
_BARE_TITLE = re.compile(
    r"model set context|(?:(?:my|your|all|saved|stored|exported|user|ai|assistant|chatgpt|claude) ){0,2}"
    r"memor(?:y|ies)(?: export| list)?",
    re.IGNORECASE,
)
_CLAUDE_SECTIONS = {"instructions", "identity", "career", "projects", "preferences"}
_GREETING = re.compile(
    r"(?:sure|certainly|of course|absolutely|okay|gerne?|klar|bien sûr|¡?claro)[!,.]"
    r"|here(?:['’]s| is| are)\b|below (?:is|are)\b|hier (?:ist|sind)\b|voici\b|aquí (?:está|tienes)",
    re.IGNORECASE,
)
_ABOUT_THE_LIST = re.compile(
    r"\b(?:about you|your (?:\w+ )?memor(?:y|ies)|(?:saved|stored) memories|I (?:\w+ )?remember"
    r"|I know so far|I(?: have|['’]ve) (?:saved|stored))\b|覚えて|記憶して",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:just )?let me know if\b|(?:would you like|do you want|want) me to\b|if you(?:['’]d| would)? "
    r"(?:like|want)\b|is there anything\b",
    re.IGNORECASE,
)
_PROHIBITION = re.compile(
    r"^\W*(?:never|avoid|do not|don['’]ts?)\b|\b(?:not to do|to avoid|allergic to)$", re.IGNORECASE
)
_POINTS_DOWN = re.compile(r"\b(?:the following|below|these)\b", re.IGNORECASE)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^*]+)(?<=\S)\*\*(?![\w*])")
_STRUCK_OUT = re.compile(r"~~([^~]+)~~")
_PROVENANCE = re.compile(r"\[(?:stated|(observed|inferred))\]\s+", re.IGNORECASE)
_NEXT_SENTENCE = re.compile(r"(?<=\w{3}[.!?])\s+(?=[A-Z])|(?<=。)")
_LONGEST_LABEL = 60
_LONGEST_LEAD_IN = 200
_BELOW_ANY_HEADING = 7
_NOTHING = Block(0, "aside", "")


def entries(blocks: Sequence[Block]) -> list[Entry]:
    found = collect(_Reader(blocks).entries())
    found += (Entry(block.row, block.text, skip="not_a_memory") for block in blocks if block.kind == "aside")
    return sorted(found, key=lambda entry: entry.row)


def is_remark(text: str) -> bool:
    """Whether it is what an assistant says before or after its list."""
    return bool(_GREETING.match(text) or _OFFER.match(text) or _ABOUT_THE_LIST.search(text))


def is_title(heading: str) -> bool:
    return bool(_TITLE.fullmatch(heading[:100]))


class _Reader:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = [block for block in blocks if block.kind != "aside"]
        texts = [block for block in blocks if block.kind == "text"]
        self._item_rows = [block.row for block in texts if marks.is_item(block.text)]
        # On its own, "3. Oktober ist frei" is a sentence.
        numbers = [found[1] for block in texts if (found := marks.NUMBER.match(block.text))]
        self._numbered = len(numbers) > 1 or numbers == ["1"]
        self._at = 0
        self._category = ""
        self._labels: list[tuple[int, str]] = []
        """What introduces the items that are indented further: "Peanuts" needs its "Allergic to:"."""

    def entries(self) -> Iterator[Entry]:
        while (block := self._next) is not _NOTHING:
            self._at += 1
            if not marks.is_item(block.text) or block.kind != "text":
                self._labels = [label for label in self._labels if 0 <= label[0] < block.indent]
            if block.kind == "row":
                yield from self._row(block)
            elif heading := self._heading(block):
                yield from self._section(block, heading)
            elif (mark := self._mark(block.text)) or marks.split_date(block.text):
                yield from self._item(block, block.text[len(mark) :])
            else:
                yield from self._prose(block)

    @property
    def _next(self) -> Block:
        return self._blocks[self._at] if self._at < len(self._blocks) else _NOTHING

    @property
    def _before_an_item(self) -> bool:
        return self._next.kind == "text" and marks.is_item(self._next.text)

    def _mark(self, text: str) -> str:
        found = marks.BULLET.match(text) or (marks.NUMBER.match(text) if self._numbered else None)
        return found[0] if found else ""

    def _heading(self, block: Block) -> str | None:
        line = block.text
        if block.kind == "heading":
            return _without_number(line.strip("*: "))
        if len(line) > 2 * _LONGEST_LABEL:
            return None
        if found := _EMPHASISED.fullmatch(line):
            words = found[found.lastindex or 0].strip(": ")
            return _without_number(words) if _is_topic(words) else None
        if _without_number(line).casefold() in _CLAUDE_SECTIONS and marks.is_dated(self._next.text):
            return _without_number(line)
        if len(line) > _LONGEST_LABEL or marks.is_item(line):
            return None
        labels = line.endswith(":") and len(line.split()) <= 3 and _is_topic(line[:-1])
        titles = _BARE_TITLE.fullmatch(line) and (self._before_an_item or (self._at == 1 and self._next.text))
        return line.rstrip(": ") if titles or (labels and self._before_an_item) else None

    def _section(self, block: Block, heading: str) -> Iterator[Entry]:
        self._category, self._labels = "" if is_title(heading) else heading, []
        level, below = block.indent if block.kind == "heading" else _BELOW_ANY_HEADING, self._next
        if below is _NOTHING or (below.kind == "heading" and below.indent <= level):
            yield Entry(block.row, heading, skip="not_a_memory")
        elif len(heading) <= _LONGEST_LABEL and _PROHIBITION.search(heading):
            self._labels = [(-1, f"{heading}:")]

    def _row(self, block: Block) -> Iterator[Entry]:
        names = {keyword(name) for name, _ in block.cells if meaning_of(name) == "text"}
        if names - SIDE_NOTES - {"value"}:
            entry = entry_of(block.row, dict(block.cells))
            unread = [
                f"{n}: {cell}" for n, cell in block.cells if cell != entry.text and holds_words(n, cell)
            ]
        else:
            said = (f"{name}: {cell}" if name else cell for name, cell in block.cells if cell)
            entry, unread = Entry(block.row, _plain("; ".join(said))), []
        entry.category = entry.category or self._category
        yield entry
        if unread:
            yield Entry(block.row, "; ".join(unread), person=entry.person, skip="not_a_memory")

    def _item(self, block: Block, body: str) -> Iterator[Entry]:
        while self._labels and self._labels[-1][0] >= block.indent:
            self._labels.pop()
        learned, body = marks.split_date(body) or ("", body)
        parts = [body]
        while (more := self._next).kind == "text" and more.indent > block.indent + 1:
            if marks.is_item(more.text):
                break
            parts.append(more.text)
            self._at += 1
        body = wrapping.joined(parts)
        # Claude's memory files say how each fact came to be known.
        known = _PROVENANCE.match(body)
        text = _plain(body[known.end() :] if known else body)
        if struck := _STRUCK_OUT.fullmatch(text):
            yield Entry(block.row, struck[1], self._category, skip="deleted")
        elif (
            self._before_an_item
            and self._next.indent > block.indent
            and not learned
            and (_leads_on(text) or _EMPHASISED.fullmatch(body))
        ):
            yield from self._introduce(block, _as_a_label(text), block.indent)
        else:
            whole = text and " ".join([*(label for _, label in self._labels), text])
            yield Entry(block.row, whole, self._category, (known and known[1]) or "", learned=learned)
            if self._before_an_item and self._next.indent > block.indent and _needs(self._next.text, text):
                self._labels.append((block.indent, _as_a_label(text)))

    def _prose(self, block: Block) -> Iterator[Entry]:
        text, items = _plain(block.text), self._item_rows
        introduces = text.endswith((":", "：")) and self._before_an_item
        greets = items and (introduces or block.row < items[0]) and _GREETING.match(text)
        if (
            (greets and not (introduces and (self._category or wrapping.DENIAL.search(text))))
            or (items and block.row > items[-1] and _OFFER.match(text))
            or (introduces and (marks.is_dated(self._next.text) or _ABOUT_THE_LIST.search(text)))
        ):
            yield Entry(block.row, text, skip="not_a_memory")
        elif self._before_an_item and (
            _leads_on(text) or (_EMPHASISED.fullmatch(block.text) and text[-1] != ".")
        ):
            yield from self._introduce(block, _as_a_label(text), -1)
        elif struck := _STRUCK_OUT.fullmatch(text):
            yield Entry(block.row, struck[1], self._category, skip="deleted")
        else:
            yield Entry(block.row, text, self._category)

    def _introduce(self, block: Block, text: str, indent: int) -> Iterator[Entry]:
        """The last sentence leads each item below it, and those before it are a memory of their own."""
        start = max((gap.end() for gap in _NEXT_SENTENCE.finditer(text)), default=0)
        above = [label for _, label in self._labels]
        if sum(map(len, above)) + len(text) - start > _LONGEST_LEAD_IN:
            start = len(text)
        if start:
            yield Entry(block.row, " ".join([*above, text[:start].strip()]), self._category)
        if text[start:]:
            self._labels.append((indent, text[start:]))


def _leads_on(text: str) -> bool:
    """Whether the list below completes it. Without "These are no longer true", its items would seem to be."""
    last = _NEXT_SENTENCE.split(text[-_LONGEST_LEAD_IN:].rstrip("。"))[-1]
    return (
        text.endswith((":", "："))
        or wrapping.is_unfinished(text)
        or bool(_POINTS_DOWN.search(last) and wrapping.DENIAL.search(last))
        or bool(not wrapping.is_closed(text) and len(text.split()) <= 3 and _PROHIBITION.search(text))
    )


def _as_a_label(text: str) -> str:
    return text if text.endswith((":", "：", "?")) else f"{text.rstrip('.,')}:"


def _needs(item: str, parent: str) -> bool:
    """Whether a nested item is about its parent. "Has asthma" under "Tom" is not about the importer."""
    mark = marks.BULLET.match(item) or marks.NUMBER.match(item)
    if not mark or not 0 < len(parent) <= _LONGEST_LABEL:
        return False
    is_a_name = all(word[0].isupper() for word in parent.partition(" (")[0].split()) and parent[-1] != "."
    return is_a_name or (item[mark.end() :][:1].islower() and not wrapping.is_closed(parent))


def _is_topic(words: str) -> bool:
    """As a category, "Never do these" would leave its items saying the opposite."""
    return not (wrapping.DENIAL.search(words) or wrapping.is_unfinished(words) or words.endswith("."))


def _without_number(text: str) -> str:
    return text[number.end() :] if (number := marks.NUMBER.match(text)) else text


def _plain(text: str) -> str:
    return _BOLD.sub(r"\1", text)

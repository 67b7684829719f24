"""The tables for quotes: the kept sides of turns, and what each one rests on."""

from sqlalchemy import Index
from sqlmodel import Field

from memory_manager.storage.base import NEVER_REUSED, Row, big, table


class QuotedRow(Row, table=True):
    """An agent that has kept a person's words, and the partition that holds them."""

    __tablename__ = "mm_quoted"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    agent: str = Field(primary_key=True)
    partition: str


class QuotesOffRow(Row, table=True):
    """A person who has turned past conversations off."""

    __tablename__ = "mm_quotes_off"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)


class QuoteRow(Row, table=True):
    """Whether a correction has silenced it is not stored: that follows from its ties and its bases."""

    __tablename__ = "mm_quote"
    __table_args__ = (
        Index("mm_quote_changes", "partition", "revision", "no"),
        Index("mm_quote_reply", "partition", "response_id"),
        Index("mm_quote_conversation", "partition", "conversation", "no"),
        NEVER_REUSED,
    )
    no: int = big(primary_key=True)
    id: str = Field(unique=True)
    partition: str
    revision: int = big()
    person: str
    workspace: str
    agent: str
    conversation: str
    response_id: str | None
    speaker: str
    state: str
    at: int = big()
    expires_at: int = big()
    deleted_at: int | None = big()
    follows: int | None = big()
    embedder: str | None
    text: str
    vector: bytes | None


class TieRow(Row, table=True):
    __tablename__ = "mm_quote_tie"
    quote_no: int = big(primary_key=True, foreign_key="mm_quote.no")
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no", index=True)
    version: int = Field(primary_key=True)
    role: str = Field(primary_key=True)


class BasisRow(Row, table=True):
    """Unlike the trail, this outlasts "Remove from this reply", which changes none of the reply's words."""

    __tablename__ = "mm_quote_basis"
    quote_no: int = big(primary_key=True, foreign_key="mm_quote.no")
    basis_no: int = big(primary_key=True, foreign_key="mm_quote.no", index=True)
    repeated: bool


class SiftedRow(Row, table=True):
    """A withdrawn wording whose echoes have been tied, among the quotes from up to `until`."""

    __tablename__ = "mm_quote_sifted"
    partition: str = Field(primary_key=True)
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no", index=True)
    version: int = Field(primary_key=True)
    until: int = big()


class QuoteUseRow(Row, table=True):
    """One quote in one answer's context."""

    __tablename__ = "mm_quote_use"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    response_id: str = Field(primary_key=True)
    quote_no: int = big(primary_key=True, foreign_key="mm_quote.no", index=True)
    score: float
    match_start: int | None
    match_end: int | None
    at: int | None = big()


QUOTED = table(QuotedRow)
QUOTES_OFF = table(QuotesOffRow)
QUOTE = table(QuoteRow)
TIE = table(TieRow)
BASIS = table(BasisRow)
SIFTED = table(SiftedRow)
QUOTE_USE = table(QuoteUseRow)

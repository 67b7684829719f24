"""What the HTTP API takes and returns, beyond the store's own values. None names a person."""

from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from memory_manager import Hit, Memory, Source


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def given(self) -> dict[str, Any]:
        """As keyword arguments, so that the defaults are the store's. Null counts as left out."""
        return {name: value for name, value in self if value is not None}


class Remember(_Body):
    text: str
    category: str | None = None
    source: Source | str | None = None
    expires_at: AwareDatetime | None = None
    audience: Literal["me", "team", "org"] | None = None
    """An agent's is only proposed to the person."""
    team: str | None = None
    scope: Literal["conversation", "channel", "workspace", "account"] | None = None
    lifetime: Literal["long", "short", "conversation"] | None = None
    agent_only: bool | None = None
    key: str | None = None
    pinned: bool | None = None
    metadata: dict[str, Any] | None = None


class Change(_Body):
    text: str | None = None
    version: int | None = None
    """The version that you read. If it has changed since, the answer is a 409."""
    category: str | None = None
    expires_at: AwareDatetime | None = None
    """Null takes the expiry away."""
    pinned: bool | None = None
    metadata: dict[str, Any] | None = None
    """Replaces all that there was."""


class _Search(_Body):
    k: int | None = Field(None, ge=0, le=200)
    """The most matches. The default is 5."""
    min_score: float | None = None
    response_id: str | None = None
    """The reply whose trail gets what is found."""
    label: str | None = None
    """How the panel names that reply."""
    exclude: list[str] | None = None


class Recall(_Search):
    query: str
    category: str | None = None
    where: dict[str, Any] | None = None
    """Values that the metadata must have."""
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None


class Prepare(_Search):
    message: str
    conversation: str | None = None
    """Needed unless the server's resolver names one."""
    history: list[dict[str, Any]] | None = None
    """The earlier messages, each with a role and a content."""
    query: str | None = None
    channel: str | None = None
    regenerate: bool | None = None
    timezone: ZoneInfo | None = None


class PreparedTurn(_Body):
    ticket: str
    """Send it to /observe with the reply."""
    response_id: str
    prompt: str
    """Add it to your system prompt."""
    plain_reply: str
    """An answer that needs no model."""
    hits: list[Hit]
    familiarity: Literal["anonymous", "first-time", "returning", "frequent"]
    command: Literal["remember", "forget", "recall"] | None
    saved: list[Memory]
    forgotten: list[Memory]


class Observe(_Body):
    ticket: str
    reply: str
    answered: bool | None = None
    wait: bool | None = None
    """Wait for a model to finish learning, so that the answer has what it learned."""


class End(_Body):
    conversation: str | None = None
    wait: bool | None = None


class Problem(_Body):
    error: str
    """The cause, such as NotFound, StaleVersion or Refused."""
    detail: str
    """For Refused, the policy's reason, which the person should see."""

"""Keeps memories out of the two places where Reflex copies state: its saved state, and hydration."""

import builtins
import hashlib
from collections.abc import Mapping
from typing import Any

import reflex as rx
from reflex.state import _override_base_method
from reflex_base.utils.format import json_dumps


class TransientState(rx.State, mixin=True):
    """A state whose `_send` values go to the browser and are never written to `.states/` or Redis.

    Handlers must not read such a var back: under Redis it holds its default.
    """

    _sent_digests: rx.Field[builtins.dict[str, bytes]] = rx.field(default_factory=builtins.dict)

    def _send(self, values: Mapping[str, object]) -> None:
        """Set the vars whose values the browser does not have yet."""
        for name, value in values.items():
            digest = hashlib.blake2b(json_dumps(value).encode(errors="replace"), digest_size=16).digest()
            if self._sent_digests.get(name) != digest:
                self._sent_digests[name] = digest
                setattr(self, name, value)

    def _withdraw(self) -> None:
        """Take back from the browser all that `_send` gave it."""
        fields = self.get_fields()
        self._send({name: fields[name].default_value() for name in self._sent_digests})

    def _assume_nothing_arrived(self) -> None:
        """Send every var again, for when an update may have been lost."""
        self._sent_digests = builtins.dict.fromkeys(self._sent_digests, b"")
        for name in self.base_vars.keys() - self._sent_digests.keys():
            setattr(self, name, self.get_value(name))

    @_override_base_method
    def __getstate__(self) -> builtins.dict[str, Any]:
        fields: builtins.dict[str, Any] = super().__getstate__()  # type: ignore[no-untyped-call]
        return {name: value for name, value in fields.items() if name not in self._sent_digests}

    @_override_base_method
    def dict(
        self, include_computed: bool = True, initial: bool = False, **kwargs: Any
    ) -> builtins.dict[str, Any]:
        """Hydration sends a tab's state to whoever is there now, before any resolver has run. Send none."""
        return super().dict(include_computed, initial, **kwargs) if initial else {}

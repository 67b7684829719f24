"""Joins the host's logins to the memory store."""

import asyncio
from datetime import UTC, datetime

import reflex as rx
from reflex_local_auth import LocalAuthState, LocalUser
from reflex_local_auth.auth_session import LocalAuthSession
from sqlmodel import select

from memory_manager import Memories, MemoryStore

store = MemoryStore(".data/memory.db")


async def signed_in(state: rx.State) -> LocalUser | None:
    """`auth.authenticated_user` is cached for ten minutes, so it would miss what another tab did."""
    auth = await state.get_state(LocalAuthState)
    return await asyncio.to_thread(_signed_in_user, auth.auth_token)


def memories_of(user: LocalUser) -> Memories:
    # SQLite gives a deleted account's number to the next one, so the number alone names nobody.
    return store.as_user(f"{user.id}:{user.username}")


async def current(state: rx.State) -> Memories | None:
    user = await signed_in(state)
    return memories_of(user) if user else None


def _signed_in_user(auth_token: str) -> LocalUser | None:
    with rx.session() as session:
        return session.exec(
            select(LocalUser).where(
                LocalUser.id == LocalAuthSession.user_id,
                LocalUser.enabled,
                LocalAuthSession.session_id == auth_token,
                LocalAuthSession.expiration >= datetime.now(UTC),
            )
        ).first()

"""Results skip Pydantic's validation, and must be just what it would have made."""

import copy
import pickle
from datetime import timedelta

import pytest
from pydantic import BaseModel, ValidationError

from memory_manager import Memory, Source
from memory_manager.agent import Archivist


def with_their_parts(model):
    yield model
    for value in model.__dict__.values():
        if isinstance(value, BaseModel):
            yield from with_their_parts(value)


@pytest.fixture
def results(store, dana, clock):
    store.workspace("acme").add_member("dana", name="Dana", teams=["sales"])
    seats = dana.remember("Northfield has 25 seats", source=Source(label="Call", url="/calls/1"), key="seats")
    dana.remember("Northfield has 30 seats", audience="team", expires_at=clock() + timedelta(days=1))
    dana.remember("Northfield calls on Friday", lifetime="short")
    dana.delete(dana.remember("Northfield is closed").id)
    dana.recall("Northfield seats", min_score=0, response_id="r1", label="renewal")
    archivist = Archivist(store, agent="Milky", past_conversations=True)
    dana.remember("Likes short answers", pinned=True)
    archivist.observe(archivist.prepare(dana, "We sold a kayak in May.", conversation="c1"), "Good.")
    briefed = archivist.prepare(dana, "When did we sell the kayak?", conversation="c2").hits
    assert {"quote", "preloaded"} <= {hit.via for hit in briefed}
    found = [
        dana.edit(seats.id, "Northfield has 40 seats"),
        *dana.recall("Northfield seats", min_score=0),
        *dana.browse().items,
        *dana.recently_deleted(),
        *dana.usages(seats.id),
        *dana.recalled_for("r1"),
        *briefed,
    ]
    return [part for model in found for part in with_their_parts(model)]


def test_a_result_is_what_validation_would_give(results):
    assert {type(model).__name__ for model in results} == {"Hit", "Memory", "Source", "Usage"}
    for model in results:
        validated = type(model).model_validate(dict(model), strict=True)
        assert (repr(model), model, hash(model)) == (repr(validated), validated, hash(validated))
        assert model.model_dump_json(warnings="error") == validated.model_dump_json()
        assert pickle.loads(pickle.dumps(model)) == copy.deepcopy(model) == model


def test_a_result_is_frozen_and_a_copy_changes_nothing_else(results):
    memory = results[0]
    with pytest.raises(ValidationError):
        memory.text = "Changed"
    assert memory.model_copy(update={"text": "Changed", "other": 1}).text != memory.text
    assert (memory.text, memory.model_fields_set) == ("Northfield has 40 seats", set(Memory.model_fields))

"""Models built from values that the store has checked already."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)


def builder(model: type[Model]) -> Callable[[dict[str, Any]], Model]:
    """What `model_construct` does, for a dictionary that has every field in order and is given away.

    Validating a page of memories takes as long as fetching it, and `model_construct` takes longer still.
    The model must be frozen, because its instances share one set of field names.
    """
    names, new, put = set(model.model_fields), object.__new__, object.__setattr__

    def build(values: dict[str, Any]) -> Model:
        made = new(model)
        put(made, "__dict__", values)
        put(made, "__pydantic_fields_set__", names)
        put(made, "__pydantic_extra__", None)
        put(made, "__pydantic_private__", None)
        return made

    return build


def defaults(model: type[BaseModel]) -> dict[str, Any]:
    """Every field in order, to be overlaid with the required ones and with those that have a factory."""
    return {name: field.default for name, field in model.model_fields.items()}

"""The keys of a map that change nothing. Their author expected something of them, so we say so."""

from collections.abc import Iterator

from pymukummer.operations import OPERATIONS, Form, Operation, Role

from ..maps.bounds import largest
from ..maps.representation import SHARED_KEYS, plain_fields
from ..maps.tables import Table
from .arguments import Buffer
from .mapfile import Function, Map, tables_of


def idle_keys(map_: Map) -> Iterator[str]:
    """A sentence for each. They are not errors, since earlier releases read such maps."""
    top = map_.table
    pairs = [
        pair
        for name in map_.functions
        if len(tables := tables_of(top, name)) == len(functions := map_.all_functions(name))
        for pair in zip(functions, tables, strict=True)
    ]
    reasons = dict(_at_the_top(top))
    for function, table in pairs:
        name = function.operation.name
        reasons |= {f"{name}.{key}": why for key, why in _in_a_table(function, table, top)}
    for key, why in reasons.items():
        yield f"The map's key {key} has no effect, because {why}."


def _at_the_top(top: Table) -> Iterator[tuple[str, str]]:
    mapped = [(o, table) for name, o in OPERATIONS.items() for table in tables_of(top, name)]
    outputs = {part.form for operation, _ in mapped for part in operation.outputs}
    if top.get("lazy") and outputs.isdisjoint([Form.ELEMENTS, Form.PROJECTIVE]):
        yield "lazy", "no function gives inner field elements, and bytes on the wire are exact"
    if top.get("hedged") and not any(operation.role is Role.SIGN for operation, _ in mapped):
        yield "hedged", "no function signs"
    if "max_message" in top and not any(operation.takes_message for operation, _ in mapped):
        yield "max_message", "no function takes a message"
    for key in top.keys() & SHARED_KEYS:
        if not any(key not in table and _stored_fields(o, table) for o, table in mapped):
            yield key, "no table leaves it any field elements to describe"


def _in_a_table(function: Function, table: Table, top: Table) -> Iterator[tuple[str, str]]:
    operation = function.operation
    is_bounded = any(largest(1, operation, part) is not None for part in operation.inputs)
    if "elements_below" in table and not is_bounded:
        yield (
            "elements_below",
            "it takes no inner field elements, and must check bytes from the wire",
        )
    if not _stored_fields(operation, table):
        for key in table.keys() & SHARED_KEYS:
            yield key, "the table has no field elements but those that are plain"
    if table.get("plain") and not (table.keys() | top.keys()) & set(SHARED_KEYS):
        yield "plain", "there is no montgomery or limbs for it to make an exception to"

    shareable = {
        part.name
        for place, part in enumerate(operation.inputs)
        if operation.outputs and part.size == operation.outputs[0].size and function.sharing(place)
    }
    aliased = table.get("aliased")
    if (aliased is True and not shareable) or (type(aliased) is list and set(aliased) - shareable):
        yield "aliased", "only an input of the output's size, in a buffer of its own, is tried so"
    buffers = [argument for argument in function.arguments if isinstance(argument, Buffer)]
    if table.get("misaligned") and function.misaligned.isdisjoint(buffers):
        yield "misaligned", "no buffer holds a field"


def _stored_fields(operation: Operation, table: Table) -> set[str]:
    """The fields that `montgomery` and `limbs` apply to."""
    fields = {part.name for part in (*operation.inputs, *operation.outputs) if part.holds_elements}
    return fields - set(plain_fields(operation, table))

"""Predicted cycles: operation counts times what each field routine costs on some processor."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeAlias

from .. import field
from ..errors import InputError
from ..params import Element
from ..plumbing.files import read_text
from .counts import count
from .published import PAPER_CPUS, PAPER_CYCLES

# Cycles for one call, by the names in the table of operations.
Prices: TypeAlias = Mapping[str, float]

_FILE_LIMIT = 1 << 20
_MAX_CYCLES = 10**12
_BY_SYMBOL = {
    "M": "field_mul", "S": "field_sqr", "mc": "field_mul_small", "a": "field_add",
    "s": "field_sub", "neg": "field_neg", "I": "field_invert",
}  # fmt: skip
_REQUIRED = ("M", "S", "mc", "a", "s")
_NAMES = (*_BY_SYMBOL.values(), "field_powminhalf", "hadamard", "shake128")
OUR_PRICES = Path(__file__).with_name("prices.json")  # written by `make generate`


def cycles(calls: Counter[str], prices: Prices) -> int:
    """The predicted cycles of these calls.

    A routine that has no price of its own costs the sum of its parts, and a hash with no price
    costs nothing.
    """
    add, sub = prices["field_add"], prices["field_sub"]
    full = {"field_neg": sub, "hadamard": 4 * (add + sub), "shake128": 0, **prices}
    # A Hadamard transform's additions are among the calls already.
    full["hadamard"] -= 4 * (add + sub)
    for chain in (field.invert, field.powminhalf):
        if calls[name := f"field_{chain.__name__}"] and name not in full:
            full[name] = cycles(_calls_in(chain), prices)
    return round(sum(number * full[name] for name, number in calls.items()))


def _calls_in(chain: Callable[[field.Field, Element], Element]) -> Counter[str]:
    return count(lambda F: chain(F, F.element()))[1]


def paper_prices() -> dict[str, Prices]:
    """The paper's Table 2, for each of its processors."""
    rows = {_BY_SYMBOL[symbol]: _BY_SYMBOL[symbol] for symbol in _REQUIRED}
    rows |= {"field_invert": "invert", "field_powminhalf": "powminhalf"}
    return {
        platform: {name: PAPER_CYCLES[row][i] for name, row in rows.items()}
        for i, platform in enumerate(PAPER_CPUS)
    }


def our_prices() -> dict[str, Prices]:
    """One call of our assembly from C, as `bench` counts it, for each CPU that has a back end."""
    return dict(json.loads(OUR_PRICES.read_text("utf-8")))


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """The members of a JSON object, with symbols spelled as names and repeated keys refused."""
    named = [(_BY_SYMBOL.get(key, key), value) for key, value in pairs]
    if repeated := [name for name, n in Counter(name for name, _ in named).items() if n > 1]:
        raise ValueError(f"{repeated[0]!r} is given twice")
    return dict(named)


def _parse(text: str) -> Prices:
    content = json.loads(text, object_pairs_hook=_without_repeats)
    if not isinstance(content, dict):
        raise ValueError('expected an object such as {"M": 1740, "S": 1258, ...}')
    if (version := content.pop("version", 1)) != 1:
        raise ValueError(f"version {version!r} is unknown; this program reads version 1")
    if isinstance(measured := content.get("operations"), dict):  # from `bench --json`
        entries = {name: measured.get(name) for name in _NAMES}
        content = {name: x.get("cycles") for name, x in entries.items() if isinstance(x, dict)}
    for name, value in content.items():
        if name not in _NAMES:
            raise ValueError(f"{name!r} is none of {', '.join((*_BY_SYMBOL, *_NAMES))}")
        if type(value) not in (int, float) or not 0 <= value <= _MAX_CYCLES:
            raise ValueError(f"{name} must be a number from 0 to 10^12, not {json.dumps(value)}")
    for symbol in _REQUIRED:
        if _BY_SYMBOL[symbol] not in content:
            raise ValueError(f"the cycles for {symbol} ({_BY_SYMBOL[symbol]}) are missing")
    return content


def own_prices(cycles: Mapping[str, float]) -> Prices:
    """A user's prices, from the content of a file of cycles."""
    try:
        return _parse(json.dumps(dict(cycles)))
    except ValueError as error:
        raise InputError(str(error)) from None


def read_prices(path: Path) -> Prices:
    text = read_text(path, _FILE_LIMIT)
    try:
        return _parse(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not JSON: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None

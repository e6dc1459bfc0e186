"""docs/specification.md, run as it stands: it must be enough to implement the scheme."""

import hashlib
import re

import pytest

from pymukummer import params
from pymukummer.operations import Result

from support import ROOT, interop_cases

Q = 2**127 - 1


def lifted(operation):
    return lambda x, y: F(operation(x.n, int(y)))


class F:
    def __init__(self, n):
        self.n = n % Q

    __add__ = __radd__ = lifted(int.__add__)
    __mul__ = __rmul__ = lifted(int.__mul__)
    __sub__, __rsub__ = lifted(int.__sub__), lifted(int.__rsub__)
    __pow__ = lifted(lambda x, y: pow(x, y, Q))
    __truediv__ = lifted(lambda x, y: x * pow(y, Q - 2, Q))
    __rtruediv__ = lifted(lambda x, y: y * pow(x, Q - 2, Q))

    def __int__(self):
        return self.n

    def __neg__(self):
        return F(-self.n)

    def __eq__(self, other):
        return self.n == int(other) % Q


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


@pytest.fixture(scope="module")
def page():
    names = {"F": F, "Refused": Refused, "require": require}
    names["H"] = lambda data: hashlib.shake_128(data).digest(64)
    text = (ROOT / "docs" / "specification.md").read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    return names


def answer(page, name, inputs):
    if name == "verify":
        public, signature, message = inputs
        require(page["verify"](public, message, signature))
        return ()
    if name == "compress":
        inputs = [[F(page["integer"](inputs[0][i : i + 16])) for i in range(0, 64, 16)]]
    result = page[name](*inputs)
    return (page["encode_wrapped"](result) if name == "decompress" else result,)


def recorded(result):
    return [case for case in interop_cases() if case.expected.result is result]


def test_the_listings_give_recorded_answers(page):
    cases = recorded(Result.VALID)[::5]
    assert len({case.operation.name for case in cases}) == 7
    for case in cases:
        assert answer(page, case.operation.name, case.inputs) == case.expected.outputs


def test_the_listings_refuse_what_must_be_refused(page):
    for case in recorded(Result.INVALID):
        with pytest.raises(Refused):
            answer(page, case.operation.name, case.inputs)


def test_the_constants_that_no_listing_ties_down(page):
    assert page["N_twist"] == params.N_TWIST
    assert page["BASE"] == page["encode_wrapped"](page["wrap"](page["project"](page["P"])))

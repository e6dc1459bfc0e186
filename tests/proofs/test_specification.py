"""docs/reference/specification.md, run as it stands: it must be enough to implement the scheme."""

import ast
import hashlib
import inspect
import re
import sys
from collections import Counter
from functools import cache

import pytest

from pymukummer import params
from pymukummer.analysis import specification
from pymukummer.analysis.follow import Follower, flattened
from pymukummer.analysis.trace import trace
from pymukummer.encoding import integers, le
from pymukummer.operations import OPERATIONS, Draw, Form, Result
from pymukummer.oracle.flynn import same_point
from tools.generate import listings

from support import interop_cases, manual

Q = 2**127 - 1
DEFINED = list(specification.operations(Follower()))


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
def page(tmp_path_factory):
    names = {"F": F, "Refused": Refused, "require": require}
    names["H"] = lambda data: hashlib.shake_128(data).digest(64)
    text = manual("reference/specification.md")
    script = tmp_path_factory.mktemp("specification") / "listings.py"
    script.write_text("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)))
    exec(compile(script.read_text(), script, "exec"), names)
    return names


def answer(page, name, inputs):
    """As the bytes of each output."""
    result = page["OPERATIONS"][name](*inputs)
    if name == "verify":
        require(result)
        return ()
    parts = result if len(OPERATIONS[name].outputs) > 1 else [result]
    return tuple(x if isinstance(x, bytes) else page["encode_wrapped"](x) for x in parts)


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


def test_the_package_has_the_current_listings():
    ((path, text),) = listings.files().items()
    assert specification.LISTINGS.samefile(path)
    assert path.read_text("utf-8") == text, "run `make generate-listings`"


def typical_inputs(name):
    return OPERATIONS[name].typical_inputs(Draw("specification", name))


@pytest.mark.parametrize("name", DEFINED)
def test_each_operation_gives_the_models_answer(page, name):
    operation, inputs = OPERATIONS[name], typical_inputs(name)
    answers = answer(page, name, inputs), operation.expect(*inputs).outputs
    for part, given, expected in zip(operation.outputs, *answers, strict=True):
        if part.form is Form.PROJECTIVE:
            assert same_point(Q, integers(given), integers(expected))
        else:
            assert given == expected


def shown(value):
    if isinstance(value, F):
        return le(value.n).hex()
    return value.hex() if isinstance(value, bytes) else str(value) if value < 2 else hex(value)


@cache
def assigns(code):
    definition = ast.parse(inspect.getsource(code)) if code.co_name.isidentifier() else ast.Pass()
    return any(isinstance(node, ast.Assign) for node in ast.walk(definition))


def named_values(page, name, inputs):
    """Every (function, variable, value) of a run of the page, as a debugger sees them.

    Functions that assign nothing have no values of their own, only those of their callers.
    """
    seen = set()

    def watch(frame, *_):
        code = frame.f_code
        if frame.f_globals is not page:
            return None
        if assigns(code):
            variables = flattened({k: v for k, v in frame.f_locals.items() if k != "_"})
            seen.update((code.co_name, variable, shown(x)) for variable, x in variables)
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        page["OPERATIONS"][name](*inputs)
    finally:
        sys.settrace(previous)
    return seen


@pytest.mark.parametrize("name", DEFINED)
def test_the_trace_has_exactly_the_names_and_values_of_the_page(page, name):
    inputs = typical_inputs(name)
    of, (*lines, _), _ = trace(OPERATIONS[name], inputs, inside_steps=True)
    traced = {
        ([x for x in path if not x.startswith("step ")][-1].partition("#")[0], variable, value)
        for path, _, values in lines
        for variable, value in flattened(values)
    }
    expected = named_values(page, name, inputs)
    assert of == "specification"
    assert Counter(x[:2] for x in traced ^ expected) == {}
    if "recover" in name:
        assert {x[1] for x in traced} >= {"xS", "xD", "Z3", "X4", "E", "G", "denominator", "V0"}

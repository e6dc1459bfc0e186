"""What tests in several folders share."""

import copyreg
import json
import subprocess
import sys

from pymukummer.kat import Case
from pymukummer.operations import OPERATIONS, Expected, Operation, Result
from tools.checkout import ROOT, need

__all__ = ["ROOT", "need"]


def manual(page, heading=None):
    """The text of a page under docs/, or of its section with this second-level heading."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    if heading is None:
        return text
    _, found, rest = text.partition(f"\n## {heading}\n")
    assert found, f"{page} has no section {heading!r}"
    return rest.partition("\n## ")[0]


def cli(*arguments, seconds=300, **options):
    """Run the program as a user would. No input may ever give a traceback."""
    options.setdefault("text", True)
    done = subprocess.run(
        [sys.executable, "-m", "pymukummer", *map(str, arguments)],
        capture_output=True,
        timeout=seconds,
        check=False,
        **options,
    )
    assert "Traceback" not in str(done.stderr), done.stderr
    assert "internal error" not in str(done.stderr), done.stderr
    return done


def interop(name):
    return json.loads((ROOT / "tests" / "data" / f"{name}.json").read_text())


def interop_cases():
    """Every answer in tests/data as a Case. The expected values are theirs, not the model's."""
    ours, edges, supercop = map(interop, ("mukummer", "edge-cases", "supercop"))
    rows = []
    for c in ours["sign"]:
        rows += [
            ("keygen", [c["secret"]], [c["public"]]),
            ("sign", [c["secret"], c["message"]], [c["signature"]]),
            ("verify", [c["public"], c["signature"], c["message"]], []),
        ]
    for c in ours["compress"]:
        point = c["u1"] + c["u0"] + c["v1"] + c["v0"]
        rows += [("compress", [point], [c["encoded"]]), ("decompress", [c["encoded"]], [point])]
    for c in ours["dh_exchange"] + edges["dh_exchange"]:
        rows.append(("dh_exchange", [c["secret"], c["point"]], c["result"] and [c["result"]]))
    for c in edges["verify"]:
        inputs = [c["public"], c["signature"], c["message"]]
        rows.append(("verify", inputs, [] if c["valid"] else None))
    for c in supercop["scalarmult"]:
        rows.append(("scalarmult", [c["scalar"], c["point"]], [c["result"]]))

    return _as_cases(rows)


def qdsa_cases():
    """The same for qDSA."""
    data, rows = interop("qdsa"), []
    for c in data["sign"]:
        rows += [
            ("qdsa_keygen", [c["secret"]], [c["public"]]),
            ("qdsa_sign", [c["secret"], c["message"]], [c["signature"]]),
        ]
    for c in data["sign"] + data["verify_edge_cases"]:
        inputs = [c["public"], c["signature"], c["message"]]
        rows.append(("qdsa_verify", inputs, [] if c.get("valid", True) else None))
    rows += [("qdsa_dh_keygen", [c["secret"]], [c["public"]]) for c in data["dh_exchange"]]
    for c in data["dh_exchange"] + data["dh_edge_cases"]:
        rows.append(("qdsa_dh_exchange", [c["secret"], c["peer"]], c["shared"] and [c["shared"]]))
    return _as_cases(rows)


def _as_cases(rows):
    def case(tc_id, name, inputs, outputs):
        result = Result.INVALID if outputs is None else Result.VALID
        expected = Expected(result, tuple(map(bytes.fromhex, outputs or ())))
        return Case(
            OPERATIONS[name], tc_id, "interop", (), (*map(bytes.fromhex, inputs),), expected
        )

    return [case(tc_id, *row) for tc_id, row in enumerate(rows, 1)]


def operation_named(name):
    return OPERATIONS[name]


# Some tests send cases to another process, and a row's functions cannot be pickled.
copyreg.pickle(Operation, lambda operation: (operation_named, (operation.name,)))

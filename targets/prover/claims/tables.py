"""The comb's tables, checked in full: each entry, as mk_lookup gives it, against the model's."""

from pymukummer import comb
from pymukummer.encoding import elements

from ...sim.machine import Machine, Sized
from ..verdicts import Aspect, Outcome, Verdict

CLAIM, TABLES, LOOKUP = "comb_tables", "mk_comb_tables", "mk_lookup"
_FLASH_ADDRESS_SIZE = 4


def check_tables(machine: Machine) -> Verdict:
    """There are finitely many entries, so the emulator can try every one."""
    subject = CLAIM, Aspect.ARITHMETIC, TABLES
    address, count = machine.symbol(TABLES).address, 0
    for t, table in enumerate(comb.tables()):
        entries = [elements(*point) for point in table]
        for index, wanted in enumerate(entries):
            machine.reset()
            r = machine.allocate(len(wanted))
            numbers = Sized(address, _FLASH_ADDRESS_SIZE), Sized(len(table), 1), Sized(index, 1)
            call = machine.call(LOOKUP, r, *numbers, limit=1_000_000)
            if call.problems or (found := machine.read(r, len(wanted))) != wanted:
                given = call.problems[0] if call.problems else f"gives {found.hex()}"
                detail = f"entry {index} of table {t} is {wanted.hex()}, and {LOOKUP} {given}"
                return Verdict(*subject, Outcome.REFUTED, detail)
        address, count = address + sum(map(len, entries)), count + len(entries)
    detail = f"each of the {count} entries, read through {LOOKUP} in the emulator, is the model's"
    return Verdict(*subject, Outcome.PROVED, detail)

"""Runs the generators named on the command line. Each gives the text of its files, by path."""

import sys

from pymukummer.plumbing.files import write
from pymukummer.proofs import biquadratic
from pymukummer.targets.devices.elf.emulated import OUR_MAP

from ..checkout import ROOT
from . import benchmarks, harness, library, listings, prices, reference, schedule, zephyr

GENERATORS = {
    "library": library.files,
    "harness": harness.files,
    "listings": listings.files,
    "schedule": lambda: {ROOT / "docs/reference/fpga-schedule.svg": schedule.svg()},
    "certificates": lambda: {biquadratic.CERTIFICATE: biquadratic.interpolate()},
    "examples": lambda: {ROOT / "examples/mukummer.toml": OUR_MAP.read_text("utf-8")},
    "prices": prices.files,
    "reference": reference.files,
    "zephyr": zephyr.files,
    "benchmarks": benchmarks.files,
}

for name in sys.argv[1:]:
    for path, text in GENERATORS[name]().items():
        write(path, text)

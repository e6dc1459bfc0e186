"""Imports every module of the package, and the emulator that it loads only when it needs to."""

import importlib
import pkgutil
import sys

import unicorn.arm_const  # noqa: F401

import pymukummer
from pymukummer import targets

for package in pymukummer, targets:
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if module.name != "pymukummer.plumbing.windows" or sys.platform == "win32":
            importlib.import_module(module.name)

"""The list of packages, and the native back end. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup

LIBRARY = Path("targets/firmware/library")

native = Extension(
    "pymukummer._native",
    sources=["extension/module.c", "extension/engine.c"],
    depends=[str(path) for top in (LIBRARY, Path("extension")) for path in top.rglob("*.[ch]")],
    include_dirs=[str(LIBRARY)],
    extra_compile_args=["-O3", "-fvisibility=hidden"],
    # If it cannot be built, the package runs on the model, unless the user insists.
    optional=os.environ.get("PYMUKUMMER_BACKEND") != "native",
)

# An sdist drops the link pymukummer/targets, so the packages are not found through it.
model = find_namespace_packages(include=["pymukummer*"], exclude=["pymukummer.targets*"])
targets = [f"pymukummer.{name}" for name in find_namespace_packages(include=["targets*"])]

setup(packages=model + targets, ext_modules=[native])

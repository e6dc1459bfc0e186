"""The native back end. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from setuptools import Extension, setup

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

setup(ext_modules=[native])

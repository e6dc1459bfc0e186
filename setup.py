"""The list of packages, and the native back end. Everything else is in pyproject.toml."""

import os
import sysconfig
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_py import build_py

LIBRARY = Path("targets/firmware/library")

# On the stable ABI, one wheel serves Python 3.11 and later. A Python with no GIL lacks that ABI.
STABLE = not sysconfig.get_config_var("Py_GIL_DISABLED")

native = Extension(
    "pymukummer._native",
    sources=["extension/module.c", "extension/engine.c"],
    depends=[str(path) for top in (LIBRARY, Path("extension")) for path in top.rglob("*.[ch]")],
    include_dirs=[str(LIBRARY)],
    extra_compile_args=["-O3", "-fvisibility=hidden"],
    define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE else [],
    py_limited_api=STABLE,
    # If it cannot be built, the package runs on the model, unless the user insists.
    optional=os.environ.get("PYMUKUMMER_BACKEND") != "native",
)


class BuildWithoutStandIn(build_py):
    """Leaves out pymukummer/targets.py, which stands in for that package only in a checkout."""

    def find_package_modules(self, package: str, package_dir: str) -> list[tuple[str, str, str]]:
        modules = super().find_package_modules(package, package_dir)
        return [module for module in modules if module[:2] != ("pymukummer", "targets")]


model = find_namespace_packages(include=["pymukummer*"])
targets = [f"pymukummer.{name}" for name in find_namespace_packages(include=["targets*"])]

setup(
    cmdclass={"build_py": BuildWithoutStandIn},
    packages=model + targets,
    ext_modules=[native],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE else {},
)

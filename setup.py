"""The list of packages, and the native back end. Everything else is in pyproject.toml.

The C library needs GCC or Clang. Where there is neither, as on Windows, the build asks pip for
zig, which is Clang as a wheel. zig also builds the wheels for other platforms in tools/wheels.py.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

LIBRARY = Path("targets/firmware/library")
ZIG_REQUIREMENT = "ziglang>=0.17,<0.18"
ZIG = [sys.executable, "-m", "ziglang"]

BACKEND = os.environ.get("PYMUKUMMER_BACKEND")
# For a wheel for another platform, this is zig's name of it, such as x86_64-windows-gnu.
CROSS_TARGET = os.environ.get("PYMUKUMMER_CROSS_TARGET")
IS_FOR_WINDOWS = "windows" in CROSS_TARGET if CROSS_TARGET else sys.platform == "win32"
IS_FOR_MACOS = "macos" in CROSS_TARGET if CROSS_TARGET else sys.platform == "darwin"
# On the stable ABI, one wheel serves Python 3.11 and later. A Python with no GIL lacks that ABI.
STABLE = not sysconfig.get_config_var("Py_GIL_DISABLED")


def has_compiler() -> bool:
    """Whether the compiler that built this Python runs here. On macOS it may be only a stub."""
    command = [*shlex.split(sysconfig.get_config_var("CC")), "--version"]
    try:
        return subprocess.run(command, capture_output=True, timeout=60).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def needs_zig() -> bool:
    if CROSS_TARGET or IS_FOR_WINDOWS:
        return True
    return sys.platform in ("linux", "darwin") and "CC" not in os.environ and not has_compiler()


class BuildWithZig(build_ext):
    """Compiles and links in one call of zig, with none of the settings of Python's own compiler."""

    def get_ext_filename(self, fullname: str) -> str:
        if not CROSS_TARGET:
            return super().get_ext_filename(fullname)
        return str(Path(*fullname.split("."))) + (".pyd" if IS_FOR_WINDOWS else ".abi3.so")

    def build_extension(self, extension: Extension) -> None:
        work = Path(self.build_temp)
        work.mkdir(parents=True, exist_ok=True)
        # Without `baseline`, zig would use every instruction that the building CPU has.
        compiler = [*ZIG, "cc", "-mcpu=baseline", "-g0", *extension.extra_compile_args]
        compiler += [f"-D{name}={value}" for name, value in extension.define_macros]
        compiler += [f"-I{path}" for path in (*extension.include_dirs, self.python_headers(work))]
        if CROSS_TARGET:
            compiler += ["-target", CROSS_TARGET]
        linking = ["-undefined", "dynamic_lookup"] if IS_FOR_MACOS else []
        if IS_FOR_WINDOWS:
            # Python's headers work these out for Microsoft's compiler alone.
            compiler += ["-DMS_WIN64"] if sys.maxsize > 2**32 else []
            compiler += [] if STABLE else ["-DPy_GIL_DISABLED=1"]
            linking = [str(self.import_library(work, compiler))]
        built, destination = work / "_native.dll", Path(self.get_ext_fullpath(extension.name))
        self.spawn([*compiler, "-shared", *extension.sources, *linking, "-o", str(built)])
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, destination)

    def python_headers(self, work: Path) -> Path:
        headers = Path(sysconfig.get_path("include"))
        if CROSS_TARGET:  # Only pyconfig.h differs from one platform to another.
            headers = shutil.copytree(headers, work / "include", dirs_exist_ok=True)
            shutil.copy("extension/cross_pyconfig.h", headers / "pyconfig.h")
        return headers

    def import_library(self, work: Path, compiler: list[str]) -> Path:
        """The library that tells Windows' linker which DLL has Python's functions."""
        if not CROSS_TARGET:
            name = "python3.lib" if STABLE else f"python3{sys.version_info.minor}t.lib"
            return Path(sys.base_prefix, "libs", name)
        source, listing, library = (work / f"python3.{suffix}" for suffix in ("i", "def", "lib"))
        self.spawn([*compiler, "-E", "extension/module.c", "-o", str(source)])
        # The linker ignores each name that the extension does not import.
        names = sorted(set(re.findall(r"\b_?Py\w+", source.read_text("utf-8"))))
        listing.write_text("\n".join(["LIBRARY python3.dll", "EXPORTS", *names]), "utf-8")
        self.spawn([*ZIG, "dlltool", "-m", "i386:x86-64", "-d", str(listing), "-l", str(library)])
        return library


class BuildWithoutStandIn(build_py):
    """Leaves out pymukummer/targets.py, which stands in for that package only in a checkout."""

    def find_package_modules(self, package: str, package_dir: str) -> list[tuple[str, str, str]]:
        modules = super().find_package_modules(package, package_dir)
        return [module for module in modules if module[:2] != ("pymukummer", "targets")]


native = Extension(
    "pymukummer._native",
    # engine.c includes the library, with the back end for 64-bit CPUs. The portable back end serves
    # any other CPU. Each of the two compiles to nothing where the library chooses the other.
    sources=[
        "extension/module.c",
        "extension/engine.c",
        *sorted(path.as_posix() for path in LIBRARY.glob("backend/portable/*.c")),
    ],
    depends=[
        path.as_posix() for top in (LIBRARY, Path("extension")) for path in top.rglob("*.[ch]")
    ],
    include_dirs=[str(LIBRARY)],
    extra_compile_args=["-O3", "-fvisibility=hidden", "-include", "extension/switches.h"],
    define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE else [],
    py_limited_api=STABLE,
    # If it cannot be built, everything that needs no secret key still works.
    optional=BACKEND != "native",
)

model = find_namespace_packages(include=["pymukummer*"])
targets = [f"pymukummer.{name}" for name in find_namespace_packages(include=["targets*"])]
uses_zig = needs_zig()

setup(
    cmdclass={
        "build_py": BuildWithoutStandIn,
        "build_ext": BuildWithZig if uses_zig else build_ext,
    },
    setup_requires=[ZIG_REQUIREMENT] if uses_zig and BACKEND != "python" else [],
    packages=model + targets,
    ext_modules=[native],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE else {},
)

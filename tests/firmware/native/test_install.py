"""If the extension cannot be built, the package installs and verifies, but refuses secrets."""

import io
import os
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import gmpy2
import pytest
from elftools.elf.elffile import ELFFile
from firmware.native import builds, differential

from pymukummer.errors import ToolError
from pymukummer.targets import tools
from tools import wheels

import support

PARTS = "pymukummer targets extension setup.py pyproject.toml MANIFEST.in README.md"
USE = """
import site, sys
site.addsitedir(sys.argv[1])
sys.path.append(sys.argv[2])
import pymukummer
from pymukummer.schemes import MUKUMMER
public, signature, message = MUKUMMER.signed(bytes(32), b"")
assert pymukummer.verify(public, message, signature)
try:
    pymukummer.keygen()
except pymukummer.ToolError as error:
    print(pymukummer.backend(), error)
"""


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "source").mkdir()
    for name in PARTS.split():
        if (support.ROOT / name).is_dir():
            built = shutil.ignore_patterns("*.so", "__pycache__")
            shutil.copytree(support.ROOT / name, folder / name, symlinks=True, ignore=built)
        else:
            shutil.copy(support.ROOT / name, folder)
    return folder


def plant_stale_extension(source):
    from pymukummer import _native

    shutil.copy(_native.__file__, source / "pymukummer")


def run(folder, *arguments, **environment):
    environment = os.environ | {"CC": "no-such-compiler", "PYMUKUMMER_BACKEND": ""} | environment
    return tools.run([sys.executable, *arguments], 300, cwd=folder, env=environment)


def install_and_use(folder, *what, **environment):
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--no-compile"
    run(folder, "-m", "pip", "install", *offline, "--target", "site", *what, **environment)
    # -S keeps out the checkout that this environment has installed.
    printed = run(folder, "-S", "-c", USE, "site", Path(gmpy2.__file__).parents[1])
    return printed.splitlines()[-1]


def test_from_an_sdist(source, tmp_path):
    plant_stale_extension(source)
    run(source, "-c", "import setuptools.build_meta as backend; backend.build_sdist('..')")
    (sdist,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert [name for name in archive.getnames() if name.endswith(".so")] == []
    assert install_and_use(tmp_path, sdist).startswith(
        "python a secret key needs constant-time code"
    )


@pytest.mark.slow
def test_from_a_folder_with_a_stale_extension(source, tmp_path):
    plant_stale_extension(source)
    assert install_and_use(tmp_path, source).startswith("python ")


@pytest.mark.slow
def test_editable(source, tmp_path):
    assert install_and_use(tmp_path, "-e", source).startswith("python ")


@pytest.mark.slow
def test_insisting_stops_the_install(source, tmp_path):
    with pytest.raises(ToolError, match="no-such-compiler"):
        install_and_use(tmp_path, source, PYMUKUMMER_BACKEND="native")


@pytest.mark.parametrize(
    ("pretence", "asks_for_zig"),
    [
        ("pass", False),
        ("sys.platform = 'win32'", True),
        ("sysconfig.get_config_vars()['CC'] = 'no-such-compiler'", True),
        ("sysconfig.get_config_vars()['CC'] = 'false'; sys.platform = 'darwin'", True),
    ],
)
def test_the_build_asks_for_zig_only_if_it_has_no_other_compiler(pretence, asks_for_zig):
    support.need("cc")
    program = f"""if True:
        import runpy, setuptools, setuptools.command.build_ext, shutil, subprocess, sys, sysconfig
        setuptools.setup = lambda **options: print(*options["setup_requires"])
        {pretence}
        runpy.run_path("setup.py")"""
    environment = {k: v for k, v in os.environ.items() if k not in ("CC", "PYMUKUMMER_BACKEND")}
    printed = tools.run([sys.executable, "-c", program], 60, cwd=support.ROOT, env=environment)
    assert ("ziglang" in printed) is asks_for_zig


@pytest.mark.slow
def test_a_wheel_built_by_zig_is_right_and_uses_the_whole_cpu(tmp_path):
    from pymukummer import _native

    platform = f"manylinux2014_{os.uname().machine}"
    if sys.platform != "linux" or platform not in wheels.PLATFORMS:
        pytest.skip("no wheel is built for this computer")
    wheels.build([platform], tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob(f"*-cp311-abi3-{platform}.whl"))) as wheel:
        built = builds.load(wheel.extract("pymukummer/_native.abi3.so", tmp_path))
    assert built.paths() == _native.paths()
    asked = differential.questions(3)
    for path in builds.each_path(built):
        assert differential.disagreements(built, asked) == [], path


@pytest.mark.slow
def test_the_wheels_for_windows_and_for_32_bits_have_the_whole_library(tmp_path):
    wheels.build(["win_amd64", "manylinux2014_i686"], tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*-win_amd64.whl"))) as wheel:
        assert b"PyInit__native" in wheel.read("pymukummer/_native.pyd")
    with zipfile.ZipFile(next(tmp_path.glob("*_i686.whl"))) as wheel:
        elf = ELFFile(io.BytesIO(wheel.read("pymukummer/_native.abi3.so")))
    # Windows' linker refuses an undefined symbol, but Linux's leaves it to the loader.
    names = [symbol.name for symbol in elf.get_section_by_name(".dynsym").iter_symbols()]
    assert elf.elfclass == 32 and "PyInit__native" in names
    assert [name for name in names if name.startswith("mk_")] == []

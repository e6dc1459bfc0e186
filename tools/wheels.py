"""Builds the sdist, and a wheel for each usual platform, on any one computer. zig compiles them.

python -m tools.wheels [--out FOLDER] [PLATFORM ...]
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pymukummer.targets import tools

from .checkout import ROOT

# This has each wheel's platform tag, and zig's name for that platform.
PLATFORMS = {
    "manylinux2014_x86_64": "x86_64-linux-gnu.2.17",
    "manylinux2014_aarch64": "aarch64-linux-gnu.2.17",
    "manylinux2014_i686": "x86-linux-gnu.2.17",
    "manylinux2014_armv7l": "arm-linux-gnueabihf.2.17",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
    "win_amd64": "x86_64-windows-gnu",
}
_SECONDS = 900


def build(platforms: Iterable[str], out: Path) -> None:
    """Each wheel comes from a fresh copy of the sdist, so it holds nothing from another build."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        tools.run([sys.executable, "-m", "build", "-nxs", "-o", work, ROOT], _SECONDS, "build")
        (sdist,) = Path(work).iterdir()
        shutil.copy(sdist, out)
        pip = [sys.executable, "-m", "pip", "wheel", sdist, "--wheel-dir", out]
        pip += ["--no-deps", "--no-build-isolation", "--no-cache-dir"]
        for platform in platforms:
            chosen = {
                "PYMUKUMMER_CROSS_TARGET": PLATFORMS[platform],
                "PYMUKUMMER_BACKEND": "native",
            }
            tag = f"--config-settings=--build-option=--plat-name={platform}"
            tools.run([*pip, tag], _SECONDS, f"the build for {platform}", env=os.environ | chosen)
            print(f"Built the wheel for {platform} in {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("platforms", nargs="*", help=f"by default, all of {', '.join(PLATFORMS)}")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    arguments = parser.parse_args()
    if unknown := set(arguments.platforms) - set(PLATFORMS):
        parser.error(f"no platform is named {', '.join(unknown)}; there are {', '.join(PLATFORMS)}")
    build(arguments.platforms or PLATFORMS, arguments.out)

"""Peak memory of signing a 2 GB file, and of writing 10,000 and 100,000 vectors. For Linux."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT_MB = 100
GROWTH_MB = 2


def peak_mb(folder: str, arguments: str) -> float:
    command = ["timeout", "1200", sys.executable, "-m", "pymukummer", *arguments.split()]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"pymukummer {arguments} failed")
    megabytes = usage.ru_maxrss * 1024 / 1e6
    print(f"{megabytes:6.1f} MB  pymukummer {arguments}", flush=True)
    return megabytes


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "large").open("wb") as file:
            file.truncate(2**31)
        Path(folder, "phrase").write_text("a passphrase")
        peaks = [
            peak_mb(folder, arguments)
            for arguments in (
                "keygen --no-encrypt",
                "sign large",
                "verify large",
                "keygen -s locked --passphrase-file phrase",
                "sign large -s locked --passphrase-file phrase --force",
            )
        ]
        growths = []
        for name in ("json", "rsp", "c", "mem"):
            generate = f"vectors generate --out v --ops field_mul --format {name} --count"
            small, large = (peak_mb(folder, f"{generate} {n}") for n in (10_000, 100_000))
            growths.append(large - small)
    return max(peaks) < LIMIT_MB and max(growths) < GROWTH_MB


if __name__ == "__main__":
    sys.exit(0 if main() else "over the limit")

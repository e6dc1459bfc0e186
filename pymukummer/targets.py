"""Makes `pymukummer.targets` importable from a checkout, where it lies beside this package.

An installed copy has the folder `targets` here instead, and leaves this file out. A symbolic link
would do the same job, but a checkout on Windows cannot hold one.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parents[1] / "targets")]

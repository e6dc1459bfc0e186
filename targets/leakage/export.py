"""Writing traces as numpy's .npy files, which other tools for side channels read."""

import math
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pymukummer.errors import InputError

from .lanes import MODELS
from .subject import WINDOW, Subject

_ABOUT = "addresses", "fixed", "secrets"


@dataclass(frozen=True)
class Export:
    folder: Path
    traces: int
    function: str | None = None  # If it is given, only its first call is written.

    def paths(self, stem: str) -> dict[str, Path]:
        """The files for one operation. None of them may exist yet."""
        paths = {name: self.folder / f"{stem}-{name}.npy" for name in (*MODELS, *_ABOUT)}
        for path in filter(Path.exists, paths.values()):
            raise InputError(f"{path} exists already: remove it, or choose another folder")
        return paths

    def write(self, subject: Subject, stem: str, progress: Callable[[int, int], object]) -> None:
        """The even rows have the fixed secret, and the odd rows have random ones."""
        paths, span, word = self.paths(stem), self._span(subject), subject.program.word
        kind = np.dtype(np.uint8 if word.itemsize == 1 else np.uint16)
        self.folder.mkdir(parents=True, exist_ok=True)
        size = len(MODELS) * self.traces * len(span) * kind.itemsize
        if size > shutil.disk_usage(self.folder).free:
            raise InputError(
                f"these traces take {size:,} bytes, which {self.folder} has no room for. Give fewer"
                " --export-traces, or an --export-function"
            )
        with ExitStack() as undo:
            for path in paths.values():
                undo.callback(path.unlink, missing_ok=True)
            shape = self.traces, len(span)
            arrays = [np.lib.format.open_memmap(paths[m], "w+", kind, shape) for m in MODELS]
            secrets, lanes = [b""] * self.traces, subject.program.lanes
            for number in range(2 * math.ceil(self.traces / (2 * lanes))):
                rows = slice(number // 2 * 2 * lanes + number % 2, (number // 2 + 1) * 2 * lanes, 2)
                count = len(secrets[rows])
                batch, inputs = subject.traces(f"export {number}", is_fixed=number % 2 == 0)
                secrets[rows] = map(subject.secrets_of, inputs[:count])
                for start in range(0, len(span), WINDOW):
                    progress(number // 2 * 2 * lanes, self.traces)
                    samples = subject.samples(batch, span[start : start + WINDOW])
                    for model, array in enumerate(arrays):
                        array[rows, start : start + WINDOW] = samples[:, model, :count].T
            np.save(paths["addresses"], subject.path.addresses[span.start : span.stop])
            np.save(paths["fixed"], np.arange(self.traces) % 2 == 0)
            np.save(paths["secrets"], np.array([list(secret) for secret in secrets], np.uint8))
            undo.pop_all()

    def _span(self, subject: Subject) -> range:
        if self.function is None:
            return range(len(subject.path))
        if not (calls := subject.path.calls_of(subject.machine.symbol(self.function).name)):
            raise InputError(f"{subject.operation.name} never calls {self.function}")
        return calls[0]

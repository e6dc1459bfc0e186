"""Starts the program, and sees that it never ends in a traceback or a misleading exit code.

Left to Python, any trouble on this computer would exit 1, which means a wrong answer. Nothing of
ours is imported until there is a handler for its failure.
"""

import gc
import os
import sys
from contextlib import suppress

_TROUBLE, _INCOMPLETE = 2, 4  # These are values of errors.Exit.
DEBUG_VARIABLE = "PYMUKUMMER_TRACEBACK"


def run() -> None:
    # Imports, proofs and traces make many objects that live long, so collecting often wastes time.
    gc.set_threshold(100_000)
    try:
        if sys.stdout is None:
            # Standard output is closed, and Python would drop what is printed. Now that fails.
            sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8")
        from .cli import main

        main(prog_name="pymukummer")
    except SystemExit as ending:
        code, message = ending.code, ""
    except KeyboardInterrupt:
        code, message = _INCOMPLETE, "interrupted"
    except Exception as error:
        if os.environ.get(DEBUG_VARIABLE):
            raise
        code, message = _TROUBLE, _explain(error)
    with suppress(OSError, ValueError):
        if message and sys.stderr:
            print(f"Error: {message}", file=sys.stderr)
    _drop_unwritable_output()
    gc.freeze()  # A last collection would take a tenth of a short command's time.
    sys.exit(code)


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "this computer ran out of memory"
    frames, importing = error.__traceback__, ""
    while frames:
        if frames.tb_frame.f_code.co_name == "<module>":
            importing = frames.tb_frame.f_globals["__name__"]
        frames = frames.tb_next
    cause = ascii(f"{type(error).__name__}: {error}")[1:-1]
    if isinstance(error, ImportError) or importing:
        name = error.name if isinstance(error, ImportError) and error.name else importing
        return f"{name} does not load ({cause}). Reinstall pymukummer and the packages it needs"
    if isinstance(error, OSError):
        return cause
    return f"internal error ({cause}). Please report it; {DEBUG_VARIABLE}=1 shows where it is"


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written. Python would try again as it ends, and exit 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    run()

"""Build the C library under every setting of tools/builds/settings.py, and check each.

Arguments pick the settings that contain them all. The whole list takes about 15 minutes.
"""

import sys

from pymukummer.errors import Error
from tools.builds import settings


def main() -> int:
    checks = {
        **dict.fromkeys(settings.STOP, settings.check_stops),
        **dict.fromkeys(settings.BUILD, settings.built),
        **dict.fromkeys(settings.WORK, settings.check_works),
    }
    chosen = [command for command in checks if all(word in command for word in sys.argv[1:])]
    failures = 0
    for command in chosen:
        try:
            checks[command](command)
            print("ok    ", command, flush=True)
        except (AssertionError, Error) as error:
            failures += 1
            print("FAILED", command, "\n      ", error, flush=True)
    print(f"{len(chosen) - failures} of {len(chosen)} settings passed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())

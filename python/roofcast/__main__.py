"""The `roofcast` command of an installed wheel, and `python -m roofcast`: it becomes the native program."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parent / "bin" / "roofcast"
    if not program.exists():
        raise SystemExit("roofcast: this copy of the package has no program; use build/roofcast, or a wheel")
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["roofcast", *sys.argv[1:]])


if __name__ == "__main__":
    main()

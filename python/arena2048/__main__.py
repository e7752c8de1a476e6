"""The `arena2048` command, and `python -m arena2048`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the program, and returns its exit status."""
    # The program handles Ctrl-C itself, and Python would add a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())

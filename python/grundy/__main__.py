"""The `grundy` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, which takes over Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["grundy", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

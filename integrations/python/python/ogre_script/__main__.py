"""The command `ogre-script`, which is also `python -m ogre_script`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would run only after the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["ogre-script", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

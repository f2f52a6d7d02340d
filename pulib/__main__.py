"""``python -m pulib``, the same as the ``pulib`` command."""

import sys

from pulib.cli import main

if __name__ == "__main__":
    sys.exit(main())

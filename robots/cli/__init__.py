"""The cpm-robots command line. Nothing is imported until Ctrl-C can be caught."""

import sys


def main(argv: list[str] | None = None) -> int:
    """Run cpm-robots, and return its exit status."""
    try:
        from .options import run

        return run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 0

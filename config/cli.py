"""The entry to cpm-robots-config. Nothing is imported until Ctrl-C can be caught."""

import sys


def main(argv: list[str] | None = None) -> int:
    """Run cpm-robots-config, and return its exit status."""
    try:
        from .commands import run

        return run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 0

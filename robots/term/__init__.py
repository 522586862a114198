"""The entry to cpm-robots-term. Nothing is imported until Ctrl-C can be caught."""


def main(argv: list[str] | None = None) -> int:
    """Run cpm-robots-term, and return its exit status."""
    try:
        from ..crt.opening.startup import start

        return start(f"{__package__}.options", argv)
    except KeyboardInterrupt:
        return 0

"""The entry to cpm-robots-config. Nothing is imported until Ctrl-C can be caught."""


def main(argv: list[str] | None = None) -> int:
    """Run cpm-robots-config, and return its exit status."""
    try:
        from robots.crt.opening.startup import start

        return start(f"{__package__}.commands", argv)
    except KeyboardInterrupt:
        return 0

"""The layer's errors. Each message names the cause and the cure."""

import contextlib
from collections.abc import Iterator


class CrtError(Exception):
    """A description, a file or a call that cannot be used."""


class LineError(CrtError):
    """A line that cannot be opened, or that was lost."""


class RefusedSettingError(CrtError):
    """A rate, framing, flow control or modem line's state that a port will not take."""


class MissingToolError(CrtError):
    """The error for infocmp or tic not being installed."""


@contextlib.contextmanager
def prefixed_errors(prefix: str) -> Iterator[None]:
    """Put `prefix`, such as a file's or a key's name, before the message of any CrtError."""
    try:
        yield
    except CrtError as error:
        raise CrtError(f"{prefix}{error}") from None


def printable(text: object) -> str:
    """Text with its control codes spelt out, so that no terminal obeys it."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def suggest(word: str, known: list[str]) -> str:
    """A question that offers the known words nearest to `word`, or nothing."""
    from difflib import get_close_matches

    near = get_close_matches(word[:64].lower(), known, n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(near)}?" if near else ""

"""The layer's errors. Each message names the cause and the cure."""


class CrtError(Exception):
    """A description, a file or a call that cannot be used."""


class LineError(CrtError):
    """A line that cannot be opened, or that was lost."""


def printable(text: object) -> str:
    """Text with its control codes spelt out, so that no terminal obeys it."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def suggest(word: str, known: list[str]) -> str:
    """A question that offers the known words nearest to `word`, or nothing."""
    from difflib import get_close_matches

    near = get_close_matches(word[:64].lower(), known, n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(near)}?" if near else ""

"""A stable text form of values, for check values and for seeding dice."""

from collections.abc import Sequence

Plain = int | str | None | Sequence["Plain"]


def spell(value: Plain) -> str:
    """Format a value as in `(1, 'W6', None, [2], (3,))`. A named tuple is spelt as a plain one.

    Saved games depend on every character of the result.
    """
    if isinstance(value, str):
        return f"'{value}'"
    if value is None or isinstance(value, int):
        return str(value)
    items = ", ".join(map(spell, value))
    if isinstance(value, list):
        return f"[{items}]"
    return f"({items},)" if len(value) == 1 else f"({items})"

"""Laying out a score table in columns, for a page or for the scores subcommand."""

from collections.abc import Callable, Sequence

from ..crt import Frame
from ..crt.errors import printable
from ..crt.widgets.pages import clip
from ..engine.scores import DAILY, MAX_NAME, Ranked, ScoreEntry, is_daily

# Most marks are stored as the name of an option. Any that is not here is shown as it is.
_MARK_WORDS = {
    "seed": "seeded",
    "level": "late start",
    "fair": "fair deal",
    "growth": "other growth",
    "tick": "other speed",
    "board": "own board",
    "chips": "other length",
    "least": "long routes",
    "clear-robot": "clear robot",
    "no-turn": "no turn needed",
}
_SHORTEST_NAME = 8  # Before a name is cut to less, the date and the level are left out.


def marks_in_words(entry: ScoreEntry) -> str:
    words = (_MARK_WORDS.get(mark, mark) for mark in entry.marks if mark != DAILY)
    return printable(", ".join(words))


def format_table(
    table: Sequence[Ranked],
    level_name: str,
    width: int,
    id_of: Callable[[ScoreEntry], str] | None = None,
) -> list[str]:
    """The headings and a row for each score, all equally wide. The caller adds the marks."""
    entries = [entry for _, entry in table]
    columns = {
        "": [f" {rank:2}" for rank, _ in table],  # The space is for a page's pointer.
        "Score": [str(entry.score) for entry in entries],
        "Name": [printable(entry.name[:MAX_NAME]) for entry in entries],
        # What follows a field's size only tells the rules apart.
        "Field": [printable(entry.field.partition(" ")[0]) for entry in entries],
        level_name: [str(entry.level or "") for entry in entries],
        "Date": [printable(entry.date) for entry in entries],
    }
    if is_daily(entries[0].field):  # Everybody had the same board and one puzzle.
        del columns["Field"], columns[level_name], columns["Date"]
    if id_of:
        columns["ID"] = list(map(id_of, entries))
    widths = {head: max(map(Frame.width_of, [head, *cells])) for head, cells in columns.items()}

    def excess(gap: int) -> int:
        return sum(widths.values()) + gap * (len(widths) - 1) - width

    gap = 1 if excess(2) > 0 else 2
    for head in ("Date", level_name):
        if excess(gap) > max(0, widths["Name"] - _SHORTEST_NAME):
            widths.pop(head, None)
    widths["Name"] = max(len("Name"), widths["Name"] - max(0, excess(gap)))
    padded = [
        [
            _pad(cell, size, right=head in ("", "Score", level_name))
            for cell in (head, *columns[head])
        ]
        for head, size in widths.items()
    ]
    return [(" " * gap).join(row) for row in zip(*padded, strict=True)]


def _pad(text: str, width: int, *, right: bool) -> str:
    text = clip(text, width)
    spaces = " " * (width - Frame.width_of(text))
    return spaces + text if right else text + spaces

"""Looking through the rows that have scrolled off the top."""

from ..crt import Frame
from .keyboard import letter_of
from .session import Session

_LEAVE = ("q", "enter", "escape", "ctrl-c")


def browse(session: Session) -> str | None:
    """It shows the rows as they were when it began; the program runs on beneath."""
    screen, past = session.emulator.snapshot(), list(session.emulator.scrollback)
    if not past:
        return "Nothing has scrolled off yet."
    rows = past + [screen.row(number) for number in range(screen.rows)]
    height = min(screen.rows, session.display.size[0])
    page, last = max(1, height - 1), len(rows) - height + 1
    moves = {
        "k": -1, "up": -1, "j": 1, "down": 1, "t": -len(rows), "home": -len(rows),
        "b": -page, "page_up": -page, " ": page, "page_down": page, "end": len(rows),
    }  # fmt: skip
    top = max(0, len(past) - page)
    while True:
        view = Frame(height, screen.columns)
        for number, row in enumerate(rows[top : top + height]):
            view.put_cells(number, 0, row)
        place = f"{max(0, len(past) - top):4} back."
        session.present([f"{place} B/Space page, K/J row, T top, Q leave"], view)
        key = letter_of(session.next_key())
        if key in _LEAVE:
            return None
        top = max(0, min(top + moves.get(key, 0), last))

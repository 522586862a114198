"""What the two board games' screens share: the players, and the lines below the board."""

from collections.abc import Mapping, Sequence

from ...crt import Frame, Style
from ...games import table
from ...games.table import State, TableGame
from ..loop import first_fitting

BUZZERS = "slxmeidk"
_PANEL_WIDTH = 17


def draw_players(
    frame: Frame,
    left: int,
    spare_row: int,
    rules: TableGame[State],
    state: State,
    bids: Mapping[int, int],
) -> None:
    """A panel from column `left`; where that is too narrow, one line on `spare_row`."""
    if rules.solo:
        lines = [f"Puzzle {state.round} of {rules.goal}", f"Score {state.points}"]
    else:
        lines = [f"Round {state.round}", "Key Player  Chips"]
        for index, seat in enumerate(rules.seats):
            key = " " if seat.level else BUZZERS[index].upper()
            bid = f" bid {bids[index]}" if index in bids else ""
            lines.append(f" {key}  {seat.name[:9]:9} {state.chips[index]:2}{bid}")
    if frame.columns - left >= _PANEL_WIDTH:
        for row, line in enumerate(lines, 2):
            frame.put(row, left, line, Style.CYAN * (row < 4))
    else:
        joined = ", ".join(" ".join(line.split()) for line in lines[0 if rules.solo else 2 :])
        frame.put(spare_row, 0, joined)


def invitation(rules: TableGame[State], wording: str) -> str:
    """The prompt while everyone thinks. `wording` has a place for the people's buzzers."""
    keys = [BUZZERS[n].upper() for n, seat in enumerate(rules.seats) if not seat.level]
    return (
        wording.format(" or ".join(keys) if len(keys) < 3 else " ".join(keys))
        if keys
        else "The computers are thinking"
    )


def final_words(rules: TableGame[State], state: State) -> str:
    if rules.solo:
        return f"You scored {state.points} of {state.round * table.PERFECT_POINTS}. Press Return"
    names = [rules.seats[seat].name for seat in table.leaders(state.chips)]
    return f"{'Winner' if len(names) == 1 else 'Winners'}: {', '.join(names)}. Press Return"


def draw_lines(
    frame: Frame, top: int, lines: Sequence[str], prompt: str, seconds: int | None
) -> None:
    """`lines` from row `top`, and the prompt on the last row with the cursor after it."""
    width = frame.columns - 1
    for row, line in enumerate(lines, top):
        # Of a long route, the end matters most.
        frame.put(row, 0, line if len(line) <= width else "..." + line[3 - width :])
    prompt = prompt if seconds is None else f"{seconds:2}s  {prompt}"
    frame.put(frame.rows - 1, 0, first_fitting(width, f"{prompt:{width - 11}} ? for help", prompt))
    frame.cursor = frame.rows - 1, min(len(prompt), width)

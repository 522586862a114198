"""The parts of a game's record that the two board games have in common."""

from collections.abc import Iterable
from typing import Any

from ...engine.match import HINT
from ...engine.options import Option
from ...engine.rules import Setup
from ...engine.savefile import END
from ...ui.game import Pace
from .form import SEATING_ROWS, fill_seats, seating
from .rules import ADVICE, MOST_SEATS, PLAYERS

_NOT_A_PLAYERS = ("tick", "par", "redeal", "lift", "side", "shuffle", ADVICE, HINT, END)


def _is_players_move(setup: Setup, move: str) -> bool:
    """In a race, a route does not say whose it is, so only the call before it counts."""
    verb, seat, *_ = [*move.split(" "), ""]
    if verb in ("bid", "buzz"):
        people = setup.options.get("players", PLAYERS.default)
        computers = range(len(people), MOST_SEATS) if isinstance(people, list | tuple) else ()
        return seat not in map(str, computers)
    if verb in ("claim", "go", "back", "pass"):
        return bool(setup.options.get("solo"))
    return verb not in _NOT_A_PLAYERS


def common_fields(side: int, options: Iterable[Option]) -> dict[str, Any]:
    """Keyword arguments for `Game`, given the board's side and the game's options."""
    return {
        "options": {option.name: option for option in options},
        "field_size": lambda screen: (side, side),
        "pace": Pace(0.8, {"next": 1.5, "tick": 0.05}),
        "level": lambda state: state.round,
        "is_players_move": _is_players_move,
        "tally": lambda state: f"chips {'-'.join(map(str, state.chips))}",
        "seat": fill_seats,
        "seating_rows": SEATING_ROWS,
        "seating": seating,
        "seats": MOST_SEATS,
    }

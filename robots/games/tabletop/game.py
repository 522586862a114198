"""The parts of a game's record that the two board games have in common."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ...engine.match import HINT
from ...engine.rules import Setup
from ...engine.savefile import END
from ...ui.game import Pace
from .form import fill_seats, form_for, menu_options, seating
from .rules import ADVICE, MOST_SEATS, TabletopOptions

# The other options leave no mark. Only solo puzzles are scored, so `solo`, `players` and `computer`
# tell no scores apart. Solo puzzles have no `timer`, and forgive steps even without `practice`.
MARKED_OPTIONS = {"board": None, "chips": None, "least": 1}
_NOT_A_PLAYERS = ("tick", "par", "redeal", "side", "shuffle", ADVICE, HINT, END)


def _is_players_move(setup: Setup, move: str) -> bool:
    """In a race, a route does not say whose it is, so only the call before it counts."""
    verb, seat, *_ = [*move.split(" "), ""]
    if verb in ("bid", "buzz"):
        people = setup.options.get("players", TabletopOptions.players)
        computers = range(len(people), MOST_SEATS) if isinstance(people, list | tuple) else ()
        return seat not in map(str, computers)
    if verb in ("claim", "go", "back", "pass"):
        return bool(setup.options.get("solo"))
    return verb not in _NOT_A_PLAYERS


def common_fields(
    side: int, switches: Mapping[str, str], solo_only: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Keyword arguments for `Game`, given the board's side and the game's own yes-or-no options."""
    rows = menu_options(switches, solo_only)
    return {
        "field_size": lambda screen: (side, side),
        "pace": Pace(0.8, {"next": 1.5, "tick": 0.05}),
        "level": lambda state: state.round,
        "is_players_move": _is_players_move,
        "tally": lambda state: f"chips {'-'.join(map(str, state.chips))}",
        "seat": fill_seats,
        "form": partial(form_for, rows),
        "menu_options": rows,
        "solo_only": solo_only,
        "seating": seating,
        "seats": MOST_SEATS,
        "switches": switches,
    }

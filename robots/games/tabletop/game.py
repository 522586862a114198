"""The parts of a game's record that the two board games have in common."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ...ui.game import Pace
from .form import fill_seats, form_for, menu_options, seating
from .rules import MOST_SEATS

# The other options leave no mark. Only solo puzzles are scored, so `solo`, `players` and `computer`
# tell no scores apart. Solo puzzles have no `timer`, and forgive steps even without `practice`.
MARKED_OPTIONS = {"board": None, "chips": None, "least": 1}


def common_fields(side: int, switches: Mapping[str, str]) -> dict[str, Any]:
    """Keyword arguments for `Game`, given the board's side and the game's own yes-or-no options."""
    return {
        "field_size": lambda screen: (side, side),
        "pace": Pace(0.8, {"next": 1.5, "tick": 0.05}),
        "level": lambda state: state.round,
        "tally": lambda state: f"chips {'-'.join(map(str, state.chips))}",
        "seat": fill_seats,
        "form": partial(form_for, switches),
        "menu_options": menu_options(switches),
        "seating": seating,
        "seats": MOST_SEATS,
        "switches": switches,
    }

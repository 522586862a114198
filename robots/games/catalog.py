"""The games by name."""

from typing import Any

from .base import Rules, Setup, SetupError
from .chase.variants import VARIANTS

TITLES = {
    "cpm": "ROBOTS for CP/M",
    "unix": "Unix robots (Daleks)",
    "cyleth": "Cyleth",
    "minefield": "Robot Minefield",
    "bsd": "BSD robots",
    "gnome": "GNOME Robots",
    "gnome-classic": "GNOME classic",
    "gnome-safe": "GNOME safe moves",
    "gnome-easy": "GNOME easy",
    "gnome-nightmare": "GNOME nightmare",
    "micro": "Micro Robots",
    "ricochet": "Ricochet Robots",
}
ALIASES = {"daleks": "unix"}
BOARD_GAMES = ("micro", "ricochet")
_TURN_BASED = tuple(name for name, variant in VARIANTS.items() if not variant.real_time)
# The games that each option applies to.
OPTIONS = {
    "level": _TURN_BASED,
    "safe": tuple(VARIANTS),
    "practice": tuple(VARIANTS),
    "fair": ("cpm",),
    "growth": ("unix",),
    "tick": ("minefield",),
    "auto_teleport": tuple(name for name, variant in VARIANTS.items() if variant.teleport),
    "jump": _TURN_BASED,
    "players": BOARD_GAMES,
    "computer": BOARD_GAMES,
    "solo": BOARD_GAMES,
    "least": BOARD_GAMES,
    "chips": BOARD_GAMES,
    "timer": BOARD_GAMES,
    "board": BOARD_GAMES,
    "expert": ("micro",),
    "clear_robot": ("ricochet",),
    "no_turn": ("ricochet",),
}


def rules_for(setup: Setup) -> Rules[Any]:
    if setup.game in VARIANTS:
        from .chase.rules import Chase

        return Chase(setup)
    if setup.game == "micro":
        from .micro.rules import Micro

        return Micro(setup)
    if setup.game == "ricochet":
        from .ricochet.rules import Ricochet

        return Ricochet(setup)
    raise SetupError(f"there is no game called {setup.game}; a newer release may have it")

"""The games by name, and their matches. A game's record is imported only when it is wanted."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.match import AnyMatch, Match
from ..engine.options import unknown_option
from ..engine.rules import Rules, Setup, SetupError
from ..engine.savefile import Header
from ..engine.scores import DAILY, PRACTISED
from .chase.variants import VARIANTS

if TYPE_CHECKING:
    from ..ui.game import AnyGame


def _chase(name: str) -> "AnyGame":
    from .chase.game import GAMES

    return GAMES[name]


def _micro() -> "AnyGame":
    from .micro.game import GAME

    return GAME


def _ricochet() -> "AnyGame":
    from .ricochet.game import GAME

    return GAME


_LOADERS: dict[str, Callable[[], "AnyGame"]] = {
    **{name: partial(_chase, name) for name in VARIANTS},
    "micro": _micro,
    "ricochet": _ricochet,
}
NAMES = tuple(_LOADERS)
ALIASES = {"daleks": "unix"}
DEFAULT = "cpm"
# Its board owes nothing to the screen, and with one puzzle nothing depends on the player's moves.
DAILY_GAME, _DAILY_OPTIONS = "ricochet", {"solo": True, "chips": 1, "least": 6}


def find(name: str) -> "AnyGame":
    if name not in _LOADERS:
        raise SetupError(f"there is no game called {name[:40]}; a newer release may have it")
    return _LOADERS[name]()


def games() -> "list[AnyGame]":
    return [find(name) for name in NAMES]


def new_match(setup: Setup, player: str = "", marks: tuple[str, ...] = ()) -> AnyMatch:
    """A match by the game's newest rules. Raises SetupError."""
    header = Header(setup, max(find(setup.game).rules), player, marks)
    return Match(header, _rules_for(header))


def new_seed() -> int:
    return int.from_bytes(os.urandom(6))


def today() -> str:
    return time.strftime("%Y-%m-%d")


def daily_match(date: str, player: str, *, practised: bool = False) -> AnyMatch:
    """The puzzle of a date such as 2026-12-25, whose digits are its seed."""
    game = find(DAILY_GAME)
    options = game.seat(_DAILY_OPTIONS, player, False)
    setup = Setup(game.name, int(date.replace("-", "")), *game.field_size((0, 0)), options)
    return new_match(setup, player, (DAILY, PRACTISED) if practised else (DAILY,))


def date_of(daily_seed: int) -> str:
    return f"{daily_seed // 10000}-{daily_seed // 100 % 100:02}-{daily_seed % 100:02}"


def level_name_of(name: str) -> str:
    """What a game calls its levels. A score table may name a game that we lack."""
    return find(name).level_name if name in NAMES else "Level"


def replay(path: Path) -> Iterator[tuple[str, AnyMatch]]:
    return Match.replay(path, _rules_for)


def resume(path: Path) -> AnyMatch:
    return Match.resume(path, _rules_for)


def _rules_for(header: Header) -> Rules[Any]:
    game, version = find(header.setup.game), header.rules_version
    if version not in game.rules:
        raise SetupError(f"it has newer rules, version {version}; upgrade cpm-robots")
    for name in header.setup.options:
        if name not in game.options:
            raise unknown_option(name)
    rules: Rules[Any] = game.rules[version](header.setup)
    return rules

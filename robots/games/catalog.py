"""The games by name, and their matches. A game's record is imported only when it is wanted."""

import os
import time
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine import savefile
from ..engine.match import AnyMatch, Match
from ..engine.options import read_options
from ..engine.rules import Rules, Setup, SetupError
from ..engine.savefile import Header, StoredFileError
from ..engine.scores import DAILY, PRACTISED
from .chase.variants import VARIANTS

if TYPE_CHECKING:
    from ..ui.game import AnyGame


# Each game's folder. The game.py there has the record in GAMES, under the game's name.
_FOLDERS = {**dict.fromkeys(VARIANTS, "chase"), "micro": "micro", "ricochet": "ricochet"}
NAMES = tuple(_FOLDERS)
ALIASES = {"daleks": "unix"}
DEFAULT = "cpm"
EARLIER_RULES = "earlier rules"
_LONGEST_UNPLAYED_BYTES = 64 * 1024  # A larger save is not read, which would delay a list.
# Everyone must get the same daily puzzle. Ricochet's board does not depend on the screen's size,
# and in a game of one puzzle no deal depends on the player's moves.
DAILY_GAME, _DAILY_OPTIONS = "ricochet", {"solo": True, "chips": 1, "least": 6}


def find(name: str) -> "AnyGame":
    """The record of the game with this name. Raises SetupError."""
    if name not in _FOLDERS:
        raise SetupError(f"there is no game called {name[:40]}; a newer release may have it")
    game: AnyGame = import_module(f".{_FOLDERS[name]}.game", __package__).GAMES[name]
    return game


def games() -> "list[AnyGame]":
    return [find(name) for name in NAMES]


def new_match(
    setup: Setup, player: str = "", marks: tuple[str, ...] = (), version: int | None = None
) -> AnyMatch:
    """A match by that version of the game's rules, or else the newest. Raises SetupError."""
    header = Header(setup, version or max(find(setup.game).rules), player, marks)
    return Match(header, _rules_for(header))


def new_seed() -> int:
    return int.from_bytes(os.urandom(6))


def today() -> str:
    return time.strftime("%Y-%m-%d")


def daily_match(date: str, player: str, *, practised: bool = False) -> AnyMatch:
    """The daily puzzle of a date such as 2026-12-25. The date's digits are the seed."""
    game = find(DAILY_GAME)
    options = game.seat(_DAILY_OPTIONS, player, False)
    setup = Setup(game.name, int(date.replace("-", "")), *game.field_size((0, 0)), options)
    return new_match(setup, player, (DAILY, PRACTISED) if practised else (DAILY,))


def date_of(daily_seed: int) -> str:
    return f"{daily_seed // 10000}-{daily_seed // 100 % 100:02}-{daily_seed % 100:02}"


def has_earlier_rules(match: AnyMatch) -> bool:
    """Whether a match has rules that no new game gets, and whose scores stand apart."""
    earlier = find(match.setup.game).earlier
    return earlier is not None and match.rules_version < earlier.before_version


def replay(path: Path) -> Iterator[tuple[str, AnyMatch]]:
    return Match.replay(savefile.read(path), _rules_for)


def was_played(path: Path) -> bool:
    """Whether a save has a person's move. A damaged one may have, so it counts."""
    try:
        if path.stat().st_size > _LONGEST_UNPLAYED_BYTES:
            return True
        saved = savefile.read(path)
        setup = saved.header.setup
        game = find(setup.game)
    except (OSError, StoredFileError, SetupError):
        return True
    return any(game.is_players_move(setup, line.move) for line in saved.scan())


def played(paths: Iterable[Path]) -> list[Path]:
    """The saves that are worth listing."""
    return list(filter(was_played, paths))


def resume(path: Path) -> AnyMatch:
    return Match.resume(path, _rules_for)


def _rules_for(header: Header) -> Rules[Any]:
    game, version = find(header.setup.game), header.rules_version
    if version not in game.rules:
        raise SetupError(f"it has newer rules, version {version}; upgrade cpm-robots")
    read_options(game.options.values(), header.setup.options)  # A variant may take only some.
    rules: Rules[Any] = game.rules[version](header.setup)
    return rules

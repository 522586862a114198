"""The options that the user has chosen for each game, and the file that remembers them."""

import json
import os
import re
from collections.abc import Sequence

from ..crt.errors import CrtError
from ..crt.opening.option import Option
from ..crt.stored.files import locked, write_atomically
from ..crt.stored.folders import edit_lock_file, options_file
from ..crt.textfile import cause, read_bytes
from ..crt.widgets.scene import SMALLEST_SCREEN, Size
from ..engine.rules import GivenOptions, SetupError
from ..games import catalog
from ..ui.game import AnyGame
from ..ui.key_layout import KEYS

FORMAT = 1
WINDOW = "window"  # the value of the option `size` with which the field fills the screen
_SIZE = Option(
    "size",
    "24x80 is the standard field",
    str,
    label="Size",
    cycle=(WINDOW, "24x80"),
)
_EVERY_GAME = "*"  # in place of a game's name, for the choice of keys
_RULE_SET = Option("rule_set", kind=str, label="Rule set")
_LARGEST_SIDE = 1000
_MAX_BYTES = 64 * 1024

OptionsByGame = dict[str, dict[str, object]]


def parse_size(text: str) -> Size | None:
    """The screen that a value of `size` names, or None for WINDOW. Raises SetupError."""
    if text.lower() == WINDOW:
        return None
    sides = re.fullmatch(r"\s*(\d{1,4})\s*[xX\u00d7]\s*(\d{1,4})\s*", text)
    if not sides:
        raise SetupError(f"--size must be ROWSxCOLUMNS, as in 24x80, or {WINDOW}; not {text[:40]}")
    rows, columns = int(sides[1]), int(sides[2])
    least_rows, least_columns = SMALLEST_SCREEN
    if not (least_rows <= rows <= _LARGEST_SIDE and least_columns <= columns <= _LARGEST_SIDE):
        raise SetupError(
            f"--size must have {least_rows} to {_LARGEST_SIDE} rows, and then "
            f"{least_columns} to {_LARGEST_SIDE} columns, as in 24x80; not {rows}x{columns}"
        )
    return rows, columns


def family_of(name: str) -> str:
    """The game whose menu row a game shares. A rule set is named after it, as in gnome-easy."""
    return name.partition("-")[0]


def _load() -> OptionsByGame:
    """The remembered options, including any that this release does not know. Raises CrtError."""
    path = options_file()
    if not os.path.exists(path):
        return {}
    try:
        data = json.loads(read_bytes(path, _MAX_BYTES, allow_pipe=False))
    except (ValueError, RecursionError):
        data = None
    match data:
        case {"format": int(version)} if version > FORMAT:
            raise CrtError(f"{path} is from a newer release")
        case {"format": int(), "games": dict(games)}:
            if all(isinstance(options, dict) for options in games.values()):
                return games
    raise CrtError(f"{path} is damaged; delete it to start afresh")


def _remember(game: str, name: str, value: object) -> None:
    """Change one option in the file, and keep what other runs have put there. Raises CrtError."""
    try:
        with locked(edit_lock_file()):
            games = _load()
            games.setdefault(game, {})[name] = value
            text = json.dumps({"format": FORMAT, "games": games}, indent=2) + "\n"
            write_atomically(options_file(), text.encode())
    except OSError as error:
        raise CrtError(f"cannot write {options_file()}: {cause(error)}") from None


class Choices:
    """The options for a session's new games.

    The command line overrules what earlier runs remembered. A choice in this run's menu is the
    user's latest word, and overrules both.
    """

    def __init__(
        self, given: GivenOptions, *, recall: bool, remember: bool, offer_size: bool
    ) -> None:
        """`recall` reads the choices of earlier runs, and `remember` stores those of this one."""
        self.warning = ""  # why the remembered options could not be read
        self._given, self._remembers, self._offers_size = given, remember, offer_size
        self._chosen: OptionsByGame = {}
        self.games: Sequence[str] = catalog.NAMES  # those on offer
        stored: OptionsByGame = {}
        try:
            stored = _load() if recall or remember else {}
        except CrtError as error:
            self.warning = f"Remembered options not used: {error}" if recall else ""
        # The keys change no deal, so they are recalled even where the other options are not.
        self._recalled = stored if recall else {_EVERY_GAME: stored.get(_EVERY_GAME, {})}

    def _latest(self, game: str, option: Option, given: object) -> str:
        """The value of an option with `choices` that is no part of a match's setup."""
        chosen, recalled = (
            each.get(game, {}).get(option.name) for each in (self._chosen, self._recalled)
        )
        return str(next(filter(option.offers, (chosen, given, recalled, *option.choices))))

    @property
    def keys(self) -> str:
        """The name of the keyboard's layout."""
        return self._latest(_EVERY_GAME, KEYS, self._given.get(KEYS.name))

    def choose_keys(self, layout: str) -> str | None:
        return self.choose(_EVERY_GAME, KEYS.name, layout)

    def rule_sets(self, family: str) -> Option:
        """The option whose values are the games on offer that share one row of a menu."""
        return _RULE_SET._replace(
            choices=[each for each in self.games if family_of(each) == family]
        )

    def rule_set(self, family: str, playing: str = "") -> AnyGame:
        """The game that a row stands for. The one being played counts as the command line does."""
        return catalog.find(self._latest(family, self.rule_sets(family), playing))

    def row_of(self, game: AnyGame) -> AnyGame:
        return next(
            (row for row in self.rows() if family_of(row.name) == family_of(game.name)), game
        )

    def rows(self) -> list[AnyGame]:
        """The game that gives each row of a menu its title."""
        firsts: dict[str, str] = {}
        for name in self.games:
            family = family_of(name)
            firsts[family] = family if family in firsts else name
        return [catalog.find(name) for name in firsts.values()]

    def offered(self, game: AnyGame) -> dict[str, Option]:
        """The options that the menu offers for a game."""
        fixed = game.field_size((24, 80)) == game.field_size((_LARGEST_SIDE, _LARGEST_SIDE))
        return {**game.menu_options, **({"size": _SIZE} if self._offers_size and not fixed else {})}

    def recalled(self, game: AnyGame) -> GivenOptions:
        """The choices of earlier runs that the menu still offers, and that nothing overrules."""
        offered, overruled = self.offered(game), {*self._given, *self._chosen.get(game.name, {})}
        return {
            name: value
            for name, value in self._recalled.get(game.name, {}).items()
            if name in offered and name not in overruled and offered[name].offers(value)
        }

    def reminder(self, game: AnyGame, options: GivenOptions) -> str:
        """Names those of a new match's options that come from an earlier run, if there are any."""
        named = [
            f"{game.menu_options[name].label} {game.menu_options[name].in_words(value)}"
            for name, value in self.recalled(game).items()
            if options.get(name) == value
        ]
        return f"Remembered: {', '.join(named)}" if named else ""

    def values(self, game: AnyGame) -> GivenOptions:
        """All that has been chosen for a game. It omits --board, which suits only one game."""
        given = {name: value for name, value in self._given.items() if name != "board"}
        return {**self.recalled(game), **given, **self._chosen.get(game.name, {})}

    def options(self, game: AnyGame, earlier: GivenOptions) -> GivenOptions:
        """The options for a new match. Where nothing has been chosen, they are as in `earlier`."""
        defaults = {name: option.values[0] for name, option in game.menu_options.items()}
        return {
            name: value
            for name, value in {**earlier, **self.values(game)}.items()
            if name in game.options and value != defaults.get(name)
        }

    def choose(self, game: str, name: str, value: object) -> str | None:
        """Set an option for the rest of this run. If later runs will not have it, return why."""
        self._chosen.setdefault(game, {})[name] = value
        try:
            if self._remembers:
                _remember(game, name, value)
        except CrtError as error:
            return f"Set for this run only: {error}"
        return None

    def field_for(self, game: AnyGame, screen: Size, *, is_window: bool) -> Size:
        """The size of a new game's field.

        A size from the menu gives way to a smaller screen, so that it never bars the game.
        """
        value = self.values(game).get("size", WINDOW)
        size = parse_size(str(value))
        if size is None:
            sizer = game.window_field_size if is_window else None
            return (sizer or game.field_size)(screen)
        if value != self._given.get("size"):
            size = min(size[0], screen[0]), min(size[1], screen[1])
        return game.field_size(size)

"""The options that the user has chosen for each game, and the file that remembers them."""

import json
import os
import re

from ..crt.errors import CrtError
from ..crt.opening.option import Option
from ..crt.stored.files import locked, write_atomically
from ..crt.stored.folders import edit_lock_file, options_file
from ..crt.textfile import cause, read_bytes
from ..crt.widgets.scene import SMALLEST_SCREEN, Size
from ..engine.rules import GivenOptions, SetupError
from ..ui.game import AnyGame

FORMAT = 1
WINDOW = "window"  # the value of the option `size` with which the field fills the screen
_SIZE = Option(
    "size",
    "24x80 is the standard field, with its scores",
    str,
    label="Size",
    cycle=(WINDOW, "24x80"),
)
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
        self._recalled: OptionsByGame = {}
        try:
            self._recalled = _load() if recall else {}
        except CrtError as error:
            self.warning = f"Remembered options not used: {error}"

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

    def choose(self, game: AnyGame, name: str, value: object) -> str | None:
        """Set an option for the rest of this run. If later runs will not have it, return why."""
        self._chosen.setdefault(game.name, {})[name] = value
        try:
            if self._remembers:
                _remember(game.name, name, value)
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

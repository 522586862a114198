"""Shared games on disk: ordinary saves, and a `.table` file for each game in progress."""

import contextlib
import json
import time
from collections import deque
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from ...crt.errors import CrtError
from ...crt.private import create_private_folder
from ...crt.stored.files import write_atomically
from ...crt.textfile import read_bytes
from ...engine import savefile
from ...engine.match import AnyMatch
from ...engine.rules import Setup, SetupError
from ...engine.savefile import StoredFileError
from ...games import catalog
from ..storage import remove, saves_in, tables_folder
from .shared_games import Player, SharedGame

FORMAT = 2
_RULES_IN_FORMAT_1 = 2  # It names no rules. On its fields, the chase games' 1 and 2 play alike.
_LARGEST_BYTES = 64 * 1024


def new_match(
    setup: Setup,
    player: str,
    has_room: Callable[[], bool] = lambda: True,
    version: int | None = None,
) -> AnyMatch:
    match = catalog.new_match(setup, player, version=version)
    return match.autosave(tables_folder(), sync=False, has_room=has_room)


def encode_table(shared_game: SharedGame) -> bytes:
    fields = {
        "format": FORMAT,
        # A game has no save until its first move, so its setup and rules must be stored here.
        "setup": shared_game.matches[0].setup._asdict(),
        "rules": shared_game.matches[0].rules_version,
        "games": [match.path.name if match.path else "" for match in shared_game.matches],
        "players": [{"name": each.name, "code": each.code} for each in shared_game.players],
        "clock": round(shared_game.clock, 1),
    }
    return json.dumps(fields, indent=1).encode() + b"\n"


def write_table(path: Path, text: bytes) -> str:
    """Write a `.table` file. Returns an error message, or ""."""
    try:
        create_private_folder(path.parent)  # The file holds the players' codes.
        write_atomically(path, text)
    except OSError as error:
        return f"cannot write {path}: {error.strerror}"
    return ""


def read_table(path: Path) -> tuple[list[Player], list[AnyMatch], float]:
    """The players, open matches and clock. Raises StoredFileError, and changes no file."""
    with contextlib.ExitStack() as on_failure:
        try:
            fields = json.loads(read_bytes(path, _LARGEST_BYTES))
            if fields["format"] not in (1, FORMAT):
                raise StoredFileError(f"{path} has a newer format; upgrade cpm-robots")
            setup = Setup(**fields["setup"])
            version = _RULES_IN_FORMAT_1 if fields["format"] == 1 else int(fields["rules"])
            players = [Player(str(each["name"]), str(each["code"])) for each in fields["players"]]
            racing = catalog.find(setup.game).seats == 1
            matches = []
            owners = players if racing else players[:1]
            for name, player in zip(fields["games"], owners, strict=True):
                matches.append(
                    _open(tables_folder() / Path(name).name, setup, version, player.name)
                )
                on_failure.callback(matches[-1].close)
            clock = float(fields["clock"])
            if (not racing and len(players) > matches[0].rules.seat_count) or not players:
                raise ValueError
        except CrtError as error:
            raise StoredFileError(str(error)) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, SetupError):
            raise StoredFileError(f"{path} is damaged; it was left as it is") from None
        on_failure.pop_all()
    return players, matches, clock


def _open(path: Path, setup: Setup, version: int, player: str) -> AnyMatch:
    if not path.is_file():
        return new_match(setup, player, version=version)
    if savefile.is_resumable(path):
        return catalog.resume(path)
    _, match = deque(catalog.replay(path), maxlen=1).pop()
    if not match.ended:
        raise StoredFileError(f"{path} is being played elsewhere")
    return match


class FinishedGame(NamedTuple):
    """A shared game that is over, as the Replays menu lists it."""

    path: Path
    game: str
    about: str


def list_finished(
    most: int, in_use: Collection[Path | None], offers: Callable[[str], bool]
) -> list[FinishedGame]:
    """List the `most` newest of the offered games that are over, and delete the older ones."""
    offered = (path for path in saves_in(tables_folder()) if offers(savefile.game_named_by(path)))
    over = [path for path in offered if path not in in_use and not savefile.is_resumable(path)]
    for path in over[most:]:
        remove(path)
    finished = []
    for path in over[:most]:
        with contextlib.suppress(StoredFileError, OSError):
            header = savefile.read(path).header
            players = header.setup.options.get("players")
            who = ", ".join(map(str, players)) if isinstance(players, list) else header.player
            date = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            finished.append(FinishedGame(path, header.setup.game, f"{date}  {who}"))
    return finished

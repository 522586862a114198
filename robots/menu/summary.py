"""Describing a saved game in a few words, for lists."""

import contextlib
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

from ..engine.rules import SetupError
from ..engine.savefile import StoredFileError
from ..engine.scores import DAILY, PRACTISED
from ..games import catalog

# Finding the level and score means replaying every move. Above this size that would delay a list.
_LONGEST_BYTES = 128 * 1024


class Summary(NamedTuple):
    """What a list shows of a saved game: the game's name, how far it has got, and when."""

    game: str
    progress: str = ""
    date: str = ""  # of the last move

    @property
    def details(self) -> str:
        return f"{self.date:16}  {self.progress}".rstrip()


def summarise(path: Path) -> Summary:
    date = ""
    with contextlib.suppress(OSError, OverflowError, ValueError, StoredFileError, SetupError):
        status = path.stat()
        date = time.strftime("%Y-%m-%d %H:%M", time.localtime(status.st_mtime))
        moments = catalog.replay(path)
        _, match = next(moments)
        if status.st_size > _LONGEST_BYTES:
            return Summary(match.setup.game, "a very long game", date)
        try:
            deque(moments, maxlen=0)
        except StoredFileError:
            return Summary(match.setup.game, "damaged", date)
        game = catalog.find(match.setup.game)
        parts = [f"{game.level_name.lower()} {max(1, game.level(match.state))}"]
        if (score := match.rules.score(match.state)) is not None:
            parts.append(f"score {score}")
        elif tally := game.tally(match.state):
            parts.append(tally)
        if DAILY in match.marks:  # The row has room for only one mark.
            parts.append(PRACTISED if PRACTISED in match.marks else DAILY)
        return Summary(game.name, ", ".join(parts), date)
    return Summary("?", "cannot be read", date)

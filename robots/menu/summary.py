"""A saved game in a few words, for lists."""

import contextlib
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

from ..engine.rules import SetupError
from ..engine.savefile import StoredFileError
from ..engine.scores import DAILY, PRACTISED
from ..games import catalog

# The round and score come from playing the moves through, which must not hold a list up.
_LONGEST_BYTES = 128 * 1024


class Summary(NamedTuple):
    game: str
    progress: str = ""
    date: str = ""  # of the last move

    @property
    def details(self) -> str:
        return f"{self.date:16}  {self.progress}".rstrip()


def summarise(path: Path) -> Summary:
    date = ""
    with contextlib.suppress(OSError, OverflowError, ValueError, StoredFileError, SetupError):
        facts = path.stat()
        date = time.strftime("%Y-%m-%d %H:%M", time.localtime(facts.st_mtime))
        moments = catalog.replay(path)
        _, match = next(moments)
        if facts.st_size > _LONGEST_BYTES:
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
        if DAILY in match.marks:  # There is room for only one word.
            parts.append(PRACTISED if PRACTISED in match.marks else DAILY)
        return Summary(game.name, ", ".join(parts), date)
    return Summary("?", "cannot be read", date)

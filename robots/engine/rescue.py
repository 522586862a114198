"""Making a save whole again after it was edited, replaced or deleted while being played."""

import contextlib
import os
from pathlib import Path

from . import log
from .writer import Writer


def rescue(old: Writer) -> Writer:
    """Close `old` for a writer whose file holds the whole game. Raises OSError.

    An edited copy is gone on with, for the sake of its comments. Any other file in the
    save's place is left alone, and the game gets a new name.
    """
    old.close()
    path, game = old.path, log.parse(old.path, old.content)
    if os.path.lexists(path):
        with contextlib.suppress(OSError, log.RecordError):
            if path.is_file() and (adopted := _adopt(path, game)):
                return adopted
    else:
        with contextlib.suppress(OSError):
            return Writer.create(path, old.content, game.encoding)
    return Writer.create(log.new_path(game.header.setup.game), old.content, game.encoding)


def _adopt(path: Path, game: log.Log) -> Writer | None:
    """A writer for a file that holds the start of `game`, with the rest added."""
    with contextlib.ExitStack() as on_failure:
        writer = Writer(path)
        on_failure.callback(writer.close)
        copy, ours = log.read(path), game.records
        theirs = copy.records
        if copy.first_check != game.first_check or theirs != ours[: len(theirs)]:
            return None
        writer.go_on_from(copy)
        for move, check in ours[len(theirs) :]:
            writer.append(log.record_line(move, check or 0))
        on_failure.pop_all()
    return writer

"""Changing an unfinished game's save without playing it: repairing it, and discarding it."""

import contextlib
import itertools
import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from ..crt.stored.files import write_atomically
from ..engine import savefile
from ..engine.savefile import END, DamagedHeaderError, DamagedMoveError, SaveWriter, StoredFileError
from ..games import catalog

RECOVER = "Go on from its last good move? The original is kept."


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[SaveWriter]:
    try:
        with contextlib.closing(savefile.open_save(path)) as writer:
            yield writer
    except OSError as error:
        raise StoredFileError(f"cannot change {path}: {error.strerror}") from None


def _keep_original(path: Path) -> Path:
    """Copy a damaged save to a new name beside it, which no list shows."""
    names = (f"{path.name}.damaged{number or ''}" for number in itertools.count())
    copy = next(each for each in map(path.with_name, names) if not os.path.lexists(each))
    write_atomically(copy, path.read_bytes(), private=True)
    return copy


def repair(path: Path) -> str:
    """Cut a save off before its first bad move, and say where the original is.

    It keeps its name, which ties it to its score. Raises StoredFileError.
    """
    with _locked(path) as writer:
        try:
            deque(catalog.replay(path), maxlen=0)
        except DamagedMoveError as damage:
            saved, copy = savefile.read(path), _keep_original(path)
            writer.continue_from(saved._replace(text=saved.text[: damage.offset], comments=""))
            return f"The damaged save is kept as {copy}"
    return "The save is no longer damaged"


def discard(path: Path) -> str:
    """End an unfinished game, and say what is left of it. Raises StoredFileError.

    Its save is not deleted, or a second try at a daily puzzle would pass for the first.
    """
    try:
        match = catalog.resume(path)
    except DamagedMoveError:
        kept = repair(path)
        if savefile.is_resumable(path):  # The damage may have followed the game's end.
            discard(path)
        return kept
    except DamagedHeaderError:
        with _locked(path):
            copy = _keep_original(path)
            path.unlink()
        return f"The damaged save is kept as {copy}"
    match.play_as(None, END)
    match.close()
    if match.save_error:
        raise StoredFileError(f"cannot discard {path}. {match.save_error}")
    return f"Its replay is kept in {path}"

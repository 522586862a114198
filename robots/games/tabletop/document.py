"""The file behind the board editor: reading, undoing, saving, and rescuing unsaved changes."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Generic

from ...crt import CrtError
from ...crt.stored.files import edit_lock, store
from ...crt.textfile import read_bytes, read_text
from ...engine import savefile
from ...engine.rules import SetupError
from ...ui.board_editor import BoardEditor, Draft

MAX_BOARD_BYTES = 64 * 1024


def _unused(path: Path, ending: str) -> Path:
    """A path beside `path` at which nothing exists, named with `ending` and perhaps a number."""
    names = (f"{path.name}.{ending}{number or ''}" for number in count())
    return next(each for each in map(path.with_name, names) if not os.path.lexists(each))


class Document(Generic[Draft]):
    """A board that is being edited, with its file and its undo history."""

    def __init__(self, path: Path, editor: BoardEditor[Draft]) -> None:
        """Raises CrtError or SetupError if the file is there and holds no board."""
        self.path, self.editor = path, editor
        self.notes: list[str] = []  # tell the user of backups and rescued changes
        self._history: list[Draft] = []
        if os.path.exists(path) and not (path.is_file() or path.is_dir()):
            raise CrtError(f"{path} is no ordinary file; name a text file")
        text = self._on_disk()
        try:
            self.draft = editor.read(text) if text.strip() else editor.blank()
        except SetupError as error:
            cure = "It was left alone. Correct it in a text editor, or name a new file."
            raise SetupError(f"{path}: {error}\n{cure}") from None
        self._saved = self.draft

    @property
    def changed(self) -> bool:
        return self.draft != self._saved

    def change(self, draft: Draft) -> None:
        if draft != self.draft:
            self._history.append(self.draft)
            self.draft = draft

    def undo(self) -> bool:
        if not self._history:
            return False
        self.draft = self._history.pop()
        return True

    def discard(self) -> None:
        self.draft = self._saved

    @edit_lock(required=False)
    def save(self) -> None:
        """Write the draft to the file. Raises CrtError.

        If the file holds text that the editor did not write, such as comments, it is first copied.
        """
        old = self._on_disk()
        if old.strip() and old != self.editor.write(self._saved):
            backup = _unused(self.path, "old")
            store(backup, read_bytes(self.path, MAX_BOARD_BYTES))
            self.notes.append(f"What {self.path} held before is in {backup}.")
        store(self.path, self.editor.write(self.draft))
        self._saved = self.draft

    def close(self) -> list[str]:
        """Write any unsaved changes to another file, and return the notes for the user."""
        return [*self.notes, self._rescue()] if self.changed else self.notes

    @edit_lock(required=False)
    def _rescue(self) -> str:
        """Keep unsaved changes beside the file, or failing that in the data folder. Says where."""
        text = self.editor.write(self.draft)
        beside = _unused(self.path, "unsaved") if os.path.lexists(self.path) else self.path
        for path in (beside, _unused(savefile.games_folder().parent / "board", "unsaved")):
            with suppress(CrtError):
                store(path, text)
                return f"Your unsaved changes are in {path}."
        return f"Your changes could not be saved anywhere. They are:\n{text}"

    def _on_disk(self) -> str:
        return read_text(self.path, MAX_BOARD_BYTES) if os.path.lexists(self.path) else ""

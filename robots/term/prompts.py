"""The menu's questions: a line of text, a file's name, and whether to replace a file."""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from ..crt import CrtError
from ..crt.input.keys import Press
from ..crt.textfile import cause
from ..crt.widgets.line_editor import LineEditor
from .file_names import Completion, complete, path_of
from .keyboard import letter_of
from .session import TerminalSession

_LONGEST_NAME = 1024


class PromptCancelledError(Exception):
    """The user has cancelled one of the menu's questions."""


class Prompts:
    """Asks questions at the foot of the screen. Esc, Ctrl-C or the escape key cancels one."""

    def __init__(self, session: TerminalSession, escape: bytes) -> None:
        self._session = session
        self.escape = escape

    def ask(self, question: str, completer: Callable[[str], Completion] | None = None) -> str:
        editor, matches = LineEditor(_LONGEST_NAME), ""
        keys = f"Return accepts; {'Tab completes; ' if completer else ''}Esc goes back."
        while True:
            self._session.show_panel([matches or keys, f"{question} {editor.text}"])
            press, matches = self._next_key(), ""
            if press.key == "enter":
                return editor.text.strip()
            if press.key == "tab" and completer:
                text, matches = completer(editor.text)
                editor.replace(text)
            else:
                editor.press(press.key, press.data.decode(errors="replace"))

    def ask_path(self, question: str, default: str = "") -> Path:
        capitals = not self._session.display.description.lower_case
        question = f"{question} ({default}):" if default else f"{question}:"
        name = self.ask(question, lambda typed: complete(typed, capitals=capitals)) or default
        if not name:
            raise PromptCancelledError
        return path_of(name, capitals=capitals)

    def choose(self, question: str, choices: list[str]) -> int:
        """The index of the choice whose number is pressed."""
        rows = {str(number): choice for number, choice in enumerate(choices, 1)}
        self._session.show_panel([*map(" ".join, rows.items()), f"{question} (1-{len(rows)}) "])
        while (key := letter_of(self._next_key())) not in rows:
            pass
        return int(key) - 1

    def _next_key(self) -> Press:
        press = self._session.next_key()
        if press.data in (b"\x1b", b"\x03", self.escape):
            raise PromptCancelledError
        return press

    def may_replace(self, path: Path) -> bool:
        return self.confirm(f"{path} exists. Replace it?")

    def confirm(self, question: str) -> bool:
        self._session.show_panel([f"{question} (Y/N) "])
        return letter_of(self._session.next_key()) == "y"


def file_exists(path: Path) -> bool:
    """Whether a file has this name. Raises CrtError if none could be written there."""
    if not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):
        raise CrtError(f"cannot write in {path.parent}; name a file in another folder")
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise CrtError(f"{path} is a folder or a device; name a file")
    except FileNotFoundError:
        return False
    except OSError as error:
        raise CrtError(f"cannot write {path}: {cause(error)}") from None
    return True

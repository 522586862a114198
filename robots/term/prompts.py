"""The menu's questions: a line of text, a file's name, and whether to replace a file."""

import os
import stat
from pathlib import Path

from ..crt import CrtError
from ..crt.textfile import cause
from ..ui.line_editor import LineEditor
from .keyboard import letter_of
from .session import TerminalSession

_LONGEST_NAME = 1024


class PromptCancelledError(Exception):
    """The user has cancelled one of the menu's questions."""


class Prompts:
    """Asks questions at the foot of the screen. Esc, Ctrl-C or the escape key cancels one."""

    def __init__(self, session: TerminalSession, escape: bytes) -> None:
        self._session = session
        self._escape = escape

    def ask(self, question: str) -> str:
        editor = LineEditor(_LONGEST_NAME)
        while True:
            self._session.show_panel(
                ["Return accepts; Esc goes back.", f"{question} {editor.text}"]
            )
            press = self._session.next_key()
            if press.key == "enter":
                return editor.text.strip()
            if press.data in (b"\x1b", b"\x03", self._escape):
                raise PromptCancelledError
            editor.press(press.key, press.data.decode(errors="replace"))

    def ask_path(self, question: str, default: str = "") -> Path:
        name = self.ask(f"{question} ({default}):" if default else f"{question}:") or default
        if not name:
            raise PromptCancelledError
        if len(name) > 2 and name[0] == name[-1] in "'\"" and not os.path.lexists(name):
            name = name[1:-1]  # A file that is dropped on a window comes in quotes.
        name = os.path.expanduser(name)
        if not self._session.display.description.lower_case and not os.path.lexists(name):
            # This keyboard has only capitals, and most files are named in lower case.
            name = name.lower() if name.isupper() else name
        return Path(name)

    def may_replace(self, path: Path) -> bool:
        self._session.show_panel([f"{path} exists. Replace it? (Y/N) "])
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

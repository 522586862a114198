"""Where keys go: to the machine, or after the escape key to the menu."""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from ..crt import CrtError, LineError
from ..crt.input.keys import Press
from ..crt.textfile import cause
from ..settings import write_atomically
from ..ui.line_editor import LineEditor
from . import scrollback, transfers
from .keyboard import Keyboard, key_name, letter_of
from .session import Session

_LONGEST_NAME = 1024
_USUAL_LOG = "term.log"


class _LeftError(Exception):
    """The user has backed out of a question."""


class Menu:
    def __init__(
        self, session: Session, keyboard: Keyboard, escape: bytes, delays: transfers.Delays
    ) -> None:
        self._session = session
        self._keyboard = keyboard
        self._escape = escape
        self._delays = delays
        # Each may return a line to show.
        self._actions: dict[str, Callable[[], str | None]] = {
            "r": session.redraw,
            "b": lambda: scrollback.browse(session),
            "l": self._switch_log,
            "e": self._switch_echo,
            "k": self._send_break,
            "t": self._send_text,
            "u": self._send_file,
            "d": self._receive_file,
            "s": lambda: session.type(b"\x13"),
            "g": lambda: session.type(b"\x11"),
        }

    def run(self) -> None:
        """Pass keys on until the user quits. Raises EndedError if the machine ends first."""
        session = self._session
        while True:
            press = session.next_key()
            if press.data != self._escape:
                session.type(self._keyboard.translate(press, session.bezel.corner))
                continue
            session.present(self._lines())
            choice = session.next_key()
            if letter_of(choice) == "q":
                return
            self._obey(choice)
            session.present([])

    def _lines(self) -> list[str]:
        """They fit 52 columns, and read the same in capitals."""
        log = "stop log" if self._session.log.path else "log"
        echo = "no echo" if self._session.echo else "echo"
        escape = key_name(self._escape)
        return [
            f"R redraw     B scroll back  L {log:8}  E {echo}",
            "T type file  U XMODEM send  D XMODEM receive",
            "S send ^S    G send ^Q      K break     Q quit",
            f"{escape} sends {escape}. Return goes back. Which? ",
        ]

    def _obey(self, choice: Press) -> None:
        session = self._session
        if choice.data == self._escape:
            session.type(self._escape)
        elif action := self._actions.get(letter_of(choice)):
            try:
                session.tell(action() or "")
            except _LeftError:
                pass
            except LineError:
                raise
            except CrtError as error:
                session.tell(str(error))

    def _ask(self, question: str) -> str:
        editor = LineEditor(_LONGEST_NAME)
        while True:
            self._session.present(["Return accepts; Esc goes back.", f"{question} {editor.text}"])
            press = self._session.next_key()
            if press.key == "enter":
                return editor.text.strip()
            if press.data in (b"\x1b", b"\x03", self._escape):
                raise _LeftError
            editor.press(press.key, press.data.decode(errors="replace"))

    def _ask_path(self, question: str, usual: str = "") -> Path:
        name = self._ask(f"{question} ({usual}):" if usual else f"{question}:") or usual
        if not name:
            raise _LeftError
        if len(name) > 2 and name[0] == name[-1] in "'\"" and not os.path.lexists(name):
            name = name[1:-1]  # A file that is dropped on a window comes in quotes.
        name = os.path.expanduser(name)
        if not self._session.display.description.lower_case and not os.path.lexists(name):
            name = name.lower() if name.isupper() else name  # It could not be typed otherwise.
        return Path(name)

    def _switch_log(self) -> str:
        log = self._session.log
        if path := log.path:
            log.close()
            return f"The log is in {path}. Unknown codes: {self._session.emulator.unknown_count}."
        log.start(self._ask_path("Add to the file", _USUAL_LOG))
        return f"Logging to {log.path}."

    def _switch_echo(self) -> str:
        self._session.echo = not self._session.echo
        return f"Local echo is {'on' if self._session.echo else 'off'}."

    def _send_break(self) -> str:
        link = self._session.peer.link
        if link and link.send_break():
            return "Break sent."
        return "A break needs a port, rfc2217:// or telnet://."

    def _send_text(self) -> str:
        path = self._ask_path("Type the file")
        return transfers.type_file(self._session, self._keyboard, path, self._delays)

    def _send_file(self) -> str:
        from .xmodem_transfers import send

        return send(self._session, self._ask_path("Send the file"))

    def _receive_file(self) -> str:
        from .xmodem_transfers import receive

        path = self._ask_path("Receive as")
        replacing = _is_taken(path)
        if replacing and not self._may_replace(path):
            return f"{path} is as it was."
        try:
            data = receive(self._session)
        except transfers.StoppedError as error:
            return f"{error}. Nothing was written."
        while True:  # What has come is not given up until the user says so.
            try:
                if replacing or not _is_taken(path) or self._may_replace(path):
                    write_atomically(path, data)
                    return f"Received {path}, {len(data)} bytes."
                reason = f"{path} is as it was"
            except OSError as error:
                reason = f"cannot write {path}: {cause(error)}"
            except CrtError as error:
                reason = str(error)
            path, replacing = self._ask_path(f"{reason}. Save it as"), False

    def _may_replace(self, path: Path) -> bool:
        self._session.present([f"{path} exists. Replace it? (Y/N) "])
        return letter_of(self._session.next_key()) == "y"


def _is_taken(path: Path) -> bool:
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

"""Typing a text file slowly, and what all transfers share."""

import re
from pathlib import Path
from typing import NamedTuple

from ..crt.driver import earliest
from ..crt.links.host import system
from ..crt.textfile import read_text
from .keyboard import Keyboard
from .session import Session

MAX_FILE_BYTES = 16 * 1024 * 1024
_REPORT_SECONDS = 0.5
_CANCELS = (b"\x1b", b"\x03", b"\x18")
_OTHER_LINE_ENDS = re.compile(r"[\x0b\x85\u2028\u2029]")  # as word processors write them
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[mK]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Delays(NamedTuple):
    """Seconds after each character of a text file, and after each line."""

    character: float
    line: float


class StoppedError(Exception):
    """A transfer has been given up. The message says why."""


class Progress:
    """A transfer's line on the screen, and the keys that cancel it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._next_report = 0.0
        self._unshown = ""

    def report(self, text: str) -> None:
        self._unshown = text

    def turn(self, until: float | None) -> None:
        session = self._session
        if self._unshown and (now := system.clock()) >= self._next_report:
            session.present([f"Esc cancels. {self._unshown}"])
            self._unshown, self._next_report = "", now + _REPORT_SECONDS
        session.turn(earliest(until, self._next_report) if self._unshown else until)
        keys = [press.data for press in session.keys]
        session.keys.clear()
        if any(key in _CANCELS for key in keys):
            raise StoppedError("Cancelled")
        if session.peer.trouble:
            raise StoppedError("The line was lost")


def type_file(session: Session, keyboard: Keyboard, path: Path, delays: Delays) -> str:
    """Each line ends with Return. Colours, and control codes other than tabs, are left out."""
    text = read_text(path, MAX_FILE_BYTES, allow_pipe=False)
    text = _CONTROLS.sub("", _OTHER_LINE_ENDS.sub("\n", text))
    peer, progress = session.peer, Progress(session)
    spoilt: list[int] = []  # the line of each character that could not be spelt
    byte_seconds = peer.line.byte_seconds if peer.line else 0.0
    line, lines = 1, len(text.removesuffix("\n").split("\n"))
    try:
        for char in text:
            progress.report(f"Typing line {line} of {lines}.")
            if char == "\n":
                data, delay, line = b"\r", max(delays), line + 1
            else:
                data, delay = keyboard.text_bytes(char), delays.character
                if b"?" in data and char != "?":
                    spoilt.append(line)
            for byte in data:
                session.type(bytes([byte]))
                until = system.clock() + delay + byte_seconds
                progress.turn(until)
                while (early := system.clock() < until) or peer.unsent:
                    progress.turn(until if early else system.clock() + _REPORT_SECONDS / 10)
    except StoppedError as error:
        peer.unsent.clear()
        return f"{error} in line {min(line, lines)} of {lines}."
    if spoilt:
        return f"Typed {path}, with ? for {len(spoilt)} not in ASCII, first in line {spoilt[0]}."
    return f"Typed {path}."

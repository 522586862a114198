"""Typing a text file slowly, and what all transfers share."""

import re
from pathlib import Path
from typing import NamedTuple

from ..crt.draw.text import to_ascii
from ..crt.links.host import system
from ..crt.textfile import read_text
from .session import Session

MAX_FILE_BYTES = 16 * 1024 * 1024
_REPORT_SECONDS = 0.5
_CANCELS = (b"\x1b", b"\x03", b"\x18")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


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

    def report(self, text: str) -> None:
        if (now := system.clock()) >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._session.present([f"Esc cancels. {text}"])

    def turn(self, until: float | None) -> None:
        session = self._session
        session.turn(until)
        keys = [press.data for press in session.keys]
        session.keys.clear()
        if any(key in _CANCELS for key in keys):
            raise StoppedError("Cancelled")
        if session.machine.trouble:
            raise StoppedError("The line was lost")


def type_file(session: Session, path: Path, delays: Delays) -> str:
    """Each line ends with Return. Control codes other than tabs are left out."""
    text = _CONTROLS.sub("", read_text(path, MAX_FILE_BYTES))
    machine, progress = session.machine, Progress(session)
    in_utf8 = session.emulator.description.emulator
    byte_seconds = machine.line.byte_seconds if machine.line else 0.0
    line, lines = 1, len(text.removesuffix("\n").split("\n"))
    try:
        for char in text:
            progress.report(f"Typing line {line} of {lines}.")
            if char == "\n":
                data, delay, line = b"\r", max(delays), line + 1
            else:
                plain = char if in_utf8 or char.isascii() else to_ascii(char)
                data, delay = plain.encode(), delays.character
            session.type(data)
            until = system.clock() + delay + len(data) * byte_seconds
            progress.turn(until)
            while (early := system.clock() < until) or machine.unsent:
                progress.turn(until if early else system.clock() + _REPORT_SECONDS / 10)
    except StoppedError as error:
        machine.unsent.clear()
        return f"{error} in line {min(line, lines)} of {lines}."
    return f"Typed {path}."

"""Typing a text file slowly, for a peer that has no transfer protocol."""

import re
from pathlib import Path
from typing import NamedTuple

from ...crt.links.host import system
from ...crt.textfile import read_text
from ..keyboard import Keyboard
from ..session import TerminalSession
from .progress import MAX_FILE_BYTES, TransferAbortedError, TransferProgress

_RETRY_SECONDS = 0.05  # how often to look whether a full link has taken the last byte
_OTHER_LINE_ENDS = re.compile(r"[\x0b\x85\u2028\u2029]")  # as word processors write them
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[mK]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class TypingDelays(NamedTuple):
    """The seconds to wait after each character of a text file, and after each line."""

    character: float
    line: float


def type_file(
    session: TerminalSession, keyboard: Keyboard, path: Path, delays: TypingDelays
) -> str:
    """Type a text file, and return a line that says how it went.

    Each line ends with Return. Colours, and control codes other than tabs, are left out.
    """
    text = read_text(path, MAX_FILE_BYTES, allow_pipe=False)
    text, left_out = _CONTROLS.subn("", _OTHER_LINE_ENDS.sub("\n", text))
    peer, progress = session.peer, TransferProgress(session)
    replaced: list[int] = []  # the line number of each character that became a ?
    byte_seconds = peer.line.byte_seconds if peer.line else 0.0
    line, lines = 1, len(text.removesuffix("\n").split("\n"))
    try:
        for char in text:
            progress.report(f"Typing line {line} of {lines}.")
            if char == "\n":
                data, delay, line = keyboard.text_bytes("\r"), max(delays), line + 1
            else:
                data, delay = keyboard.text_bytes(char), delays.character
                if b"?" in data and char != "?":
                    replaced.append(line)
            for byte in data:
                session.send_keys(bytes([byte]))
                until = system.clock() + delay + byte_seconds
                progress.run_once(until)
                while (early := system.clock() < until) or peer.unsent:
                    progress.run_once(until if early else system.clock() + _RETRY_SECONDS)
        progress.run_once(system.clock())  # A failure to write the last byte shows only now.
    except TransferAbortedError as error:
        peer.unsent.clear()
        return f"{error} in line {min(line, lines)} of {lines}."
    notice = f"Typed {path}"
    if replaced:
        notice += f", with ? for {len(replaced)} not in ASCII, first in line {replaced[0]}"
    if left_out:
        notice += f". Control codes left out: {left_out}"
    return f"{notice}. Check that it all arrived."

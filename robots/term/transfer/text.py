"""Typing a text file or a paste slowly, for a peer that would drop a burst."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from ...crt.describe.capabilities import SEVEN_BITS
from ...crt.input.keys import Paste, Press
from ...crt.links.host import system
from ...crt.textfile import read_text
from ..prompts import Prompts
from ..session import TerminalSession
from .progress import MAX_FILE_BYTES, Transfer, TransferAbortedError

_RETRY_SECONDS = 0.05  # how often to look whether a full link has taken the last byte
_SHORTEST_UNMARKED_PASTE = 32  # keys that come together; nobody types so many at once
_UNMARKED_PAUSE_SECONDS = 0.05  # such a paste ends at a pause this long
_OTHER_LINE_ENDS = re.compile(r"[\x0b\x85\u2028\u2029]")  # as word processors write them
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[mK]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SAMPLE_BYTES = 36


class TypingDelays(NamedTuple):
    """The seconds to wait after each character that we type, and after each line."""

    character: float
    line: float
    for_pastes: bool  # False if a paste goes out at once


def type_file(session: TerminalSession, prompts: Prompts, delays: TypingDelays) -> str:
    """Ask for a text file and type it. Return a line that says how it went.

    Each line ends with Return. Colours, and control codes other than tabs, are left out.
    """
    path = prompts.ask_path("Type the file")
    text = read_text(path, MAX_FILE_BYTES, allow_pipe=False, decode=partial(_decode, prompts))
    text, left_out = _CONTROLS.subn("", _OTHER_LINE_ENDS.sub("\n", text))
    try:
        replaced = _type_text(session, text, delays, Transfer(session))
    except TransferAbortedError as error:
        return str(error)
    notice = f"Typed {path}{replaced}"
    if left_out:
        notice += f". Control codes left out: {left_out}"
    return f"{notice}. Check that it all arrived."


def _decode(prompts: Prompts, data: bytes) -> str:
    """A file's text. Only the user can tell what bit 7 means in one that is not Unicode."""
    from ftfy import guess_bytes

    text, encoding = guess_bytes(data)
    if encoding.startswith("utf") or "\0" in text:  # `read_text` refuses a binary file.
        return text
    readings = {
        "Mac" if encoding == "macroman" else "Windows": text,
        "DOS (437)": data.decode("cp437"),
        # "File Format for WordStar Release 7.0" says to mask bit 7 and to discard control codes.
        "WordStar": data.translate(SEVEN_BITS).decode(),
    }
    first = next(at for at, byte in enumerate(data) if byte > 127)
    start = max(0, first - _SAMPLE_BYTES // 3)
    choices = [
        f"{name:10} {' '.join(_CONTROLS.sub('', each[start : start + _SAMPLE_BYTES]).split())}"
        for name, each in readings.items()
    ]
    return list(readings.values())[prompts.choose("It is not UTF-8. Which reads rightly?", choices)]


def begins_paste(press: Press, waiting: deque[Press]) -> bool:
    """Whether this key begins a paste. Where the window marks none, that is a burst of text."""
    if isinstance(press.key, Paste):
        return True
    burst = [press, *islice(waiting, _SHORTEST_UNMARKED_PASTE - 1)]
    return len(burst) == _SHORTEST_UNMARKED_PASTE and all(map(is_text, burst))


@lru_cache(256)
def is_text(press: Press) -> bool:
    """Whether a key could be part of a paste that is not marked."""
    text = press.data.decode(errors="replace")
    return not isinstance(press.key, Paste) and (text.isprintable() or text in ("\r", "\n", "\t"))


def type_paste(session: TerminalSession, first: Press, delays: TypingDelays) -> str:
    """Type the paste that begins with `first`, and return a line to show, if it needs one.

    Keys that are pressed meanwhile are sent after it, unless it is cancelled.
    """
    marked = isinstance(first.key, Paste)
    text = ""
    for piece in _pieces(session, first):
        if len(text) <= MAX_FILE_BYTES:  # Past the limit, the rest is read and dropped.
            text += piece
    if len(text) > MAX_FILE_BYTES:
        return f"The paste is over {MAX_FILE_BYTES // 2**20} MB. Nothing was sent."
    text = re.sub("\r\n?", "\n", text)
    progress, keyboard = Transfer(session), session.emulator.keyboard
    session.send_keys(keyboard.encode_paste(Paste("", is_first=marked, is_last=False)))
    try:
        replaced = _type_text(session, text, delays, progress)
        session.keys.extend(progress.typed_ahead)
    except TransferAbortedError as error:
        return str(error)
    finally:
        session.send_keys(keyboard.encode_paste(Paste("", is_first=False, is_last=marked)))
        session.show_panel([])
    if replaced or "\n" in text.rstrip("\n"):
        return f"Pasted{replaced}. Check that it all arrived."
    return ""


def _pieces(session: TerminalSession, press: Press) -> Iterator[str]:
    """The text of the paste that begins with `press`, as it comes."""
    if isinstance(piece := press.key, Paste):
        yield piece.text
        while not piece.is_last:
            if isinstance(key := session.next_key().key, Paste):
                piece = key
                yield piece.text
        return
    while True:
        yield press.data.decode(errors="surrogateescape")
        until = system.clock() + _UNMARKED_PAUSE_SECONDS
        while not session.keys and system.clock() < until:
            session.run_once(until)
        if not (session.keys and is_text(session.keys[0])):
            return
        press = session.keys.popleft()


def _type_text(
    session: TerminalSession, text: str, delays: TypingDelays, progress: Transfer
) -> str:
    """Type text with pauses. Return a clause about the characters that became ?, if any did.

    Raises TransferAbortedError with a message that names the line.
    """
    peer, keyboard = session.peer, session.emulator.keyboard
    replaced: list[int] = []  # the line number of each character that became a ?
    line, lines = 1, len(text.removesuffix("\n").split("\n"))
    try:
        for char in text:
            progress.report(f"Typing line {line} of {lines}.")
            if char == "\n":
                data, delay = keyboard.encode_text("\r"), max(delays.character, delays.line)
                line += 1
            else:
                data, delay = keyboard.encode_text(char), delays.character
                if b"?" in data and char != "?":
                    replaced.append(line)
            for byte in data:
                session.send_keys(bytes([byte]))
                until = system.clock() + delay + peer.byte_seconds
                progress.run_once(until)
                while (early := system.clock() < until) or peer.unsent:
                    progress.run_once(until if early else system.clock() + _RETRY_SECONDS)
        progress.run_once(system.clock())  # A failure to write the last byte shows only now.
    except TransferAbortedError as error:
        peer.unsent.clear()
        raise TransferAbortedError(f"{error} in line {min(line, lines)} of {lines}.") from None
    if replaced:
        return f", with ? for {len(replaced)} not in ASCII, first in line {replaced[0]}"
    return ""

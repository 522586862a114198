"""Running a command on a pty as the peer, in an environment that names the emulated terminal."""

import contextlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..crt import CrtError, Description, Line, LineError
from ..crt.describe.library import lookup
from ..crt.describe.terminfo import system_entry
from ..crt.draw.frame import Size
from ..crt.driver import earliest
from ..crt.errors import MissingToolError
from ..crt.links.channel_link import ChannelLink
from ..crt.links.host import system
from ..crt.links.link import Link
from .peer import Peer, changed

_MORE_THAN_A_PTY_HOLDS = 128 * 1024
_TICK_SECONDS = 0.01  # a paced line hands over its bytes this often
_AHEAD_SECONDS = 0.15  # how much output is taken in advance of the line
_ANSWER_SECONDS = 0.1  # how long output is expected after a key
_HELD_POLL_SECONDS = 0.002
_MOST_LAG_SECONDS = 0.5  # a key makes the screen catch up to within this
# A command can fill the pty's 20 KB in a millisecond, so it is released only this briefly.
_RELEASE_SECONDS = (10e-6, 20e-6, 40e-6, 80e-6, 160e-6, 320e-6)
_BACKSPACES = (b"\b", b"\x7f")
_LITERAL_NEXT = b"\x16"  # ^V, termios's VLNEXT
# These describe the real terminal, which the command does not see.
_REAL_TERMINAL_VARIABLES = ("LINES", "COLUMNS", "TERMCAP", "TERM_PROGRAM", "VTE_VERSION")


class Command(Peer):
    """A peer that is a command on a pty. With a `line`, it can write only at that line's rate."""

    def __init__(
        self,
        words: list[str],
        variables: dict[str, str],
        size: Size,
        erase: bytes,
        line: Line | None,
        *,
        raw: bool = False,
    ) -> None:
        # On Windows mypy sees an empty module, and this line is never reached.
        from ..crt.links.pty_process import PtyProcess  # type: ignore[attr-defined, unused-ignore]

        words = words or [variables.get("SHELL") or "/bin/sh"]
        baud = line.baud if line else None
        try:
            self._process = PtyProcess(words, variables, size, erase, baud, raw)
        except OSError as error:
            raise CrtError(
                f"cannot run {words[0][:200]} ({error.strerror}); check its name and its path"
            ) from None
        super().__init__(ChannelLink(words[0], self._process, None), line)
        self._byte_seconds = line.byte_seconds if line else 0.0
        self._delayed = b""  # output that pacing has not released yet
        self._delayed_since = 0.0  # when the first of those bytes began to be sent
        self._held_until = 0.0  # even if the command is idle
        self._read_after_exit = 0
        self._next_is_literal = False

    def write(self, data: bytes) -> None:
        if data in _BACKSPACES and not (self.transferring or self._next_is_literal):
            data = self._process.as_erase(data)  # A VT100 has both keys, and either should do.
        if data:
            self._next_is_literal = data == _LITERAL_NEXT
        if self._byte_seconds and self._process.interrupts(data):
            # Drop pending output, as a serial driver does. What a pty holds would take minutes
            # to show at 300 baud.
            self._process.interrupt(data)
            self._delayed = b""
            self.unsent.clear()
        elif self._byte_seconds and data:
            self._expect_answer()
            super().write(data)
            self._process.process_input()  # or the next hold could come before the echo
        else:
            super().write(data)

    def _expect_answer(self) -> None:
        if self._process.is_blocking and not self._process.echoes():
            self._process.hold()  # or the answer could fill the pty before we run again
            self._held_until = system.clock() + _ANSWER_SECONDS
        elif not self._process.paused:
            self._process.release()  # A held echo would come after the answer.

    def catch_up(self) -> None:
        # One large write, or a busy computer, can put more in the pty than holding allows for.
        lag = len(self._delayed) * self._byte_seconds
        if lag > _MOST_LAG_SECONDS:
            self._delayed_since = system.clock() - (lag - _MOST_LAG_SECONDS)

    def links_to_read(self) -> list[Link]:
        process = self._process
        if self._delayed and (process.held or process.has_exited or not process.is_blocking):
            return []
        return super().links_to_read()

    def edits_lines(self) -> bool:
        return bool(self._process.edits_lines())

    def deadline(self) -> float | None:
        if self._delayed:
            wait = min(len(self._delayed) * self._byte_seconds, _TICK_SECONDS)
            return earliest(super().deadline(), self._delayed_since + max(wait, self._byte_seconds))
        if self._process.has_exited:
            return super().deadline() if self.ended else 0.0
        if self._process.held and not self._process.paused:
            return earliest(super().deadline(), system.clock() + _HELD_POLL_SECONDS)
        return super().deadline()

    def read(self, ready: bool) -> bytes:
        data = self._read_paced(ready) if self._byte_seconds else self._fetch(ready)
        self.on_received(data)
        return data

    def _read_paced(self, ready: bool) -> bytes:
        now = system.clock()
        if not self._delayed:
            self._delayed_since = now
        count = min(int((now - self._delayed_since) / self._byte_seconds), len(self._delayed))
        self._delayed_since += count * self._byte_seconds
        data, self._delayed = self._delayed[:count], self._delayed[count:]
        if not self._process.has_exited:
            self._refill(ready)
        elif not self._delayed:
            self._delayed = self._fetch(ready)
        return data

    def _refill(self, ready: bool) -> None:
        """Take enough output to keep the line busy, and hold the command until it is idle."""
        process = self._process
        if ready:
            self._delayed += self._receive()  # first, as BSD gives nothing from a held pty
        if process.paused or not (ready or process.held):
            return
        if not process.is_blocking:
            process.release()
            return
        process.hold()
        self._empty_pty()
        for seconds in _RELEASE_SECONDS:
            if len(self._delayed) * self._byte_seconds >= _AHEAD_SECONDS:
                return
            process.release_for(seconds)
            self._empty_pty()
        if not self._delayed and system.clock() >= self._held_until:
            process.release()

    def _empty_pty(self) -> None:
        while len(self._delayed) < _MORE_THAN_A_PTY_HOLDS and (data := self._receive()):
            self._delayed += data

    def _receive(self) -> bytes:
        with contextlib.suppress(LineError):  # Some systems close the pty at the exit.
            return self.link.receive(0) if self.link else b""
        return b""

    def _fetch(self, ready: bool) -> bytes:
        exited = self._process.has_exited
        data = self._receive() if ready or exited else b""
        if exited:
            self._read_after_exit += len(data)
            # If more comes than the pty held, a background job is writing it.
            self.ended = not data or self._read_after_exit > _MORE_THAN_A_PTY_HOLDS
        return data

    def change(self, name: str, value: str) -> None:
        if name not in ("baud", "framing"):
            raise CrtError(f"{name} {value} needs --connect")
        if not self.line:
            raise CrtError("this command is not paced; start it with --emulate and --baud")
        self.line = changed(self.line, name, value)
        self._byte_seconds = self.line.byte_seconds
        self._process.set_rate(self.line.baud)

    def resize(self, size: Size) -> None:
        self._process.resize(size)

    def exit_status(self) -> int:
        return int(self._process.status())


@contextlib.contextmanager
def environment(emulated: Description) -> Iterator[dict[str, str]]:
    """The command's environment variables. Any terminfo entry made for it lasts until the exit."""
    variables = {k: v for k, v in os.environ.items() if k not in _REAL_TERMINAL_VARIABLES}
    variables["TERM"] = emulated.name
    if not emulated.emulator:
        variables.pop("COLORTERM", None)
        # Hardware knows no UTF-8, and programs go by the locale, not by $TERM.
        locale = next(filter(None, map(variables.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
        if re.search("utf-?8", locale, re.IGNORECASE):
            variables["LC_ALL" if variables.get("LC_ALL") else "LC_CTYPE"] = "C"
    if _can_use_system_entry(emulated):
        yield variables
        return
    with tempfile.TemporaryDirectory(prefix="cpm-robots-term-") as folder:
        _compile(emulated, folder)
        if own := variables.get("TERMINFO"):
            variables["TERMINFO_DIRS"] = f"{own}:{variables.get('TERMINFO_DIRS', '')}"
        yield variables | {"TERMINFO": folder}


def _can_use_system_entry(emulated: Description) -> bool:
    """Whether the system's terminfo entry describes this terminal, or it has no terminfo at all."""
    try:
        entry = system_entry(emulated.name)
    except CrtError as error:
        return isinstance(error, MissingToolError)
    usual = lookup(emulated.name)
    if entry is None or usual is None:
        return False
    if emulated.without_emulated_codes() != usual.without_emulated_codes():
        return False  # The user's own description may share a name with another terminal.
    return (entry.rows, entry.columns) == (emulated.rows, emulated.columns)


def _compile(emulated: Description, folder: str) -> None:
    from ..crt.describe.export import export

    source = Path(folder, "entry.ti")
    source.write_text(export(emulated).source, "ascii")
    try:
        subprocess.run(["tic", "-x", "-o", folder, source], capture_output=True, check=True)
    except OSError:
        raise CrtError(
            f"tic is needed to emulate {emulated.name}; {system.TERMINFO_ADVICE}"
        ) from None
    except subprocess.CalledProcessError:
        raise CrtError(
            f"tic refuses the entry for {emulated.name}; 'cpm-robots-config export' shows it"
        ) from None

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
from ..crt.errors import MissingToolError
from ..crt.links.channel_link import ChannelLink
from ..crt.links.host import system
from ..crt.links.link import Link
from ..crt.pacer import earliest
from .peer import NO_LIMIT, XOFF, XON, Peer, changed

_MORE_THAN_A_PTY_HOLDS = 128 * 1024
_TICK_SECONDS = 0.01  # a paced line hands over its bytes this often
_MOST_LAG_SECONDS = 0.5  # a key makes the screen catch up to within this
_MOST_DELAYED = 256 * 1024  # bytes; a command that is this far ahead of the line waits for it
_HELD_SECONDS = 0.04  # with `hold`, it waits when it is this far ahead
# A command fills a pty in a millisecond, so one that is held there is let go only this briefly.
_RELEASE_SECONDS = (10e-6, 20e-6, 40e-6, 80e-6, 160e-6, 320e-6)
_MOST_READ_AT_ONCE = 4096
_BACKSPACES = (b"\b", b"\x7f")
_LITERAL_NEXT = b"\x16"  # ^V, termios's VLNEXT
# These describe the real terminal, which the command does not see.
_REAL_TERMINAL_VARIABLES = ("LINES", "COLUMNS", "TERMCAP", "TERM_PROGRAM", "VTE_VERSION")


class _ProcessLink(ChannelLink):
    """The link to a process, whose output may come on a socket beside its pty."""

    output: int

    def descriptors(self) -> list[int]:
        return list({*super().descriptors(), self.output})


class Command(Peer):
    """A peer that is a command on a pty. With a `line`, its output is read at that line's rate.

    The output waits in memory and not in the pty, since a full or stopped pty makes a non-blocking
    write fail. With `hold`, the command itself waits, which slows a game that has no clock.
    """

    def __init__(
        self,
        words: list[str],
        variables: dict[str, str],
        size: Size,
        erase: bytes,
        line: Line | None,
        *,
        raw: bool = False,
        hold: bool = False,
    ) -> None:
        # On Windows mypy sees an empty module, and this line is never reached.
        from ..crt.links.pty_process import PtyProcess  # type: ignore[attr-defined, unused-ignore]

        words = words or [variables.get("SHELL") or "/bin/sh"]
        baud = line.baud if line else None
        try:
            self._process = PtyProcess(words, variables, size, erase, baud, raw, hold)
        except OSError as error:
            raise CrtError(
                f"cannot run {words[0][:200]} ({error.strerror}); check its name and its path"
            ) from None
        self._link = _ProcessLink(words[0], self._process, None)
        self._link.output = self._process.output
        super().__init__(self._link, line)
        self._raw, self._holds = raw, hold
        self._writes_to_pty = not hold  # That cannot change while it runs.
        self._delayed = bytearray()  # output that pacing has not released yet
        self._delayed_since = 0.0  # when the first of those bytes began to be sent
        self._read_after_exit = 0
        self._last_written = b""

    def write(self, data: bytes) -> None:
        if data in _BACKSPACES and not (self.transferring or self._last_written == _LITERAL_NEXT):
            data = self._process.as_erase(data)  # A VT100 has both keys, and either should do.
        if self._is_paused:
            self._delayed_since = system.clock()
        self._last_written = data or self._last_written
        if self.line and self._process.interrupts(data):
            self._interrupt(data)
        elif data and self._is_held_on_pty:
            self._process.stop_output(False)  # or the echo would come after the answer
            super().write(data)
            self._process.process_input()
            self._process.stop_output(self._process.is_blocking)
        else:
            super().write(data)

    def _interrupt(self, key: bytes) -> None:
        """Drop what is queued, as a serial driver does. It could take hours to show."""
        self._delayed.clear()
        self.unsent.clear()
        super().write(key)
        self._process.process_input()
        while len(self._delayed) < _MORE_THAN_A_PTY_HOLDS and (data := self._receive()):
            self._delayed += data
        # What follows the key's echo is new. With no echo, all of it is left for `catch_up`.
        echo = b"^%c" % (key[0] ^ 0x40)
        del self._delayed[: max(0, self._delayed.find(echo))]

    @property
    def _is_paused(self) -> bool:
        """Whether ^S was typed last, under `stty ixon`. The pty cannot stop what has left it."""
        return self._last_written == XOFF and self._process.obeys_xoff()

    def catch_up(self) -> None:
        if not (self._last_written in (XON, XOFF) and self._process.obeys_xoff()):
            self._limit_lag(_MOST_LAG_SECONDS)

    def _limit_lag(self, seconds: float) -> None:
        """Make all of the delayed output due at once, but for its last `seconds`."""
        if (excess := len(self._delayed) * self.byte_seconds - seconds) > 0:
            self._delayed_since = min(self._delayed_since, system.clock() - excess)

    def links_to_read(self) -> list[Link]:
        # A sender that ran far ahead would time out while it waited for the receiver's answer.
        is_ahead = len(self._delayed) > (0 if self.transferring else _MOST_DELAYED)
        is_ahead |= self._holds and self._has_enough_output
        if (is_ahead and self._process.is_blocking) or (self._delayed and self._process.has_exited):
            return []
        return super().links_to_read()

    def edits_lines(self) -> bool:
        return bool(self._process.edits_lines())

    def deadline(self) -> float | None:
        if self._delayed and not self._is_paused:
            wait = min(len(self._delayed) * self.byte_seconds, _TICK_SECONDS)
            return earliest(super().deadline(), self._delayed_since + max(wait, self.byte_seconds))
        if self._process.has_exited and not (self._delayed or self.ended):
            return 0.0
        if self._is_held_on_pty:
            return earliest(super().deadline(), system.clock() + _TICK_SECONDS)
        return super().deadline()

    @property
    def _has_enough_output(self) -> bool:
        """Whether enough waits to keep the line busy, so that a held command must wait."""
        return len(self._delayed) * self.byte_seconds > _HELD_SECONDS

    @property
    def _is_held_on_pty(self) -> bool:
        """Whether `hold` was turned on after the start, so that the pty must be stopped instead."""
        return self._holds and self._writes_to_pty and bool(self.line)

    def _release_briefly(self) -> None:
        if not self._process.is_blocking:  # Its writes would fail instead of waiting.
            self._process.stop_output(False)
            return
        for seconds in _RELEASE_SECONDS:
            if self._has_enough_output:
                return
            self._process.allow_output_for(seconds)
            self._delayed += self._receive()

    def read(self, ready: bool) -> bytes:
        data = self._read_paced(ready) if self.line or self._delayed else self._fetch(ready)
        self.on_received(data)
        return data

    def _read_paced(self, ready: bool) -> bytes:
        now = system.clock()
        if not self._delayed or self._is_paused:
            self._delayed_since = now
        if self._process.has_exited and not self._delayed:
            self._delayed += self._fetch(ready)
        elif ready:
            self._delayed += self._receive()
        if self._is_held_on_pty:
            self._release_briefly()
        # A non-blocking command cannot be made to wait, so the line goes faster instead.
        self._limit_lag(2 * _MOST_DELAYED * self.byte_seconds)
        elapsed = max(0.0, now - self._delayed_since)
        due = int(elapsed / self.byte_seconds) if self.line else len(self._delayed)
        data = bytes(self._delayed[: min(due, _MOST_READ_AT_ONCE)])
        del self._delayed[: len(data)]
        self._delayed_since += len(data) * self.byte_seconds
        return data

    def _receive(self) -> bytes:
        with contextlib.suppress(LineError):  # Some systems close the pty at the exit.
            return self._link.receive_raw() if self.link else b""
        return b""

    def _fetch(self, ready: bool) -> bytes:
        exited = self._process.has_exited
        data = self._receive() if ready or exited else b""
        if exited:
            self._read_after_exit += len(data)
            # If more comes than the pty held, a background job is writing it.
            self.ended = not data or self._read_after_exit > _MORE_THAN_A_PTY_HOLDS
        return data

    def settings(self) -> dict[str, str]:
        switches = {"raw": self._raw, "hold": self._holds} if self.line else {"raw": self._raw}
        values = {name: "on" if on else "off" for name, on in switches.items()}
        return {"baud": NO_LIMIT} | values | super().settings()

    def change(self, name: str, value: str) -> None:
        if name == "raw":
            self._raw = value == "on"
            self._process.set_raw(self._raw)
        elif name == "hold":
            self._holds = value == "on"
        elif name == "baud" and value in (NO_LIMIT, "0"):
            self.line = None
        elif name == "baud" or (name == "framing" and self.line):
            self.line = changed(self.line or Line(), name, value)
            self._process.set_rate(self.line.baud)
        else:
            raise CrtError(f"{name} {value} needs --connect")
        self._process.stop_output(self._is_held_on_pty)

    def set_terminal(self, name: str) -> str:
        return "A running command's $TERM cannot change."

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

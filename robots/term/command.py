"""A command on a pseudo-terminal, as the machine."""

import contextlib

from ..crt import CrtError, Line, LineError
from ..crt.draw.frame import Size
from ..crt.driver import earliest
from ..crt.links.channel_link import ChannelLink
from ..crt.links.host import system
from ..crt.links.link import Link
from .peer import Peer

_MOST_LEFT_BEHIND = 128 * 1024  # more than a pty holds; beyond it, a background job is writing
_TICK_SECONDS = 0.01  # a paced line hands over its bytes this often
_BACKSPACES = (b"\b", b"\x7f")
_QUOTE = b"\x16"  # ^V: the next key is meant as it is


class Command(Peer):
    """With a `line`, its output comes no faster than that would carry it."""

    def __init__(
        self,
        words: list[str],
        variables: dict[str, str],
        size: Size,
        erase: bytes,
        line: Line | None,
    ) -> None:
        # Where there are no ptys, the module is empty and nothing comes here.
        from ..crt.links.pty_process import PtyProcess  # type: ignore[attr-defined, unused-ignore]

        words = words or [variables.get("SHELL") or "/bin/sh"]
        try:
            self._process = PtyProcess(words, variables, size, erase, line.baud if line else None)
        except OSError as error:
            raise CrtError(
                f"cannot run {words[0][:200]} ({error.strerror}); check its name and its path"
            ) from None
        super().__init__(ChannelLink(words[0], self._process, None), line)
        self._byte_seconds = line.byte_seconds if line else 0.0
        self._on_the_line = b""
        self._line_time = 0.0  # when the first of those bytes set out
        self._left_behind = 0
        self._quoting = False

    def write(self, data: bytes) -> None:
        if data in _BACKSPACES and not (self.transferring or self._quoting):
            data = self._process.as_erase(data)  # A VT100 has both keys, and either should do.
        if data:
            self._quoting = data == _QUOTE
        if self._byte_seconds and self._process.interrupts(data):
            # A real line's driver drops its queue too. A pty's would take minutes at 300 baud.
            self._process.interrupt(data)
            self._on_the_line = b""
            self.unsent.clear()
        else:
            super().write(data)

    def watched(self) -> list[Link]:
        return [] if self._on_the_line else super().watched()

    def deadline(self) -> float | None:
        if self._on_the_line:
            wait = min(len(self._on_the_line) * self._byte_seconds, _TICK_SECONDS)
            return earliest(super().deadline(), self._line_time + max(wait, self._byte_seconds))
        return 0.0 if self._process.has_exited and not self.ended else super().deadline()

    def read(self, ready: bool) -> bytes:
        if not self._byte_seconds:
            return self._fetch(ready)
        now = system.clock()
        if not self._on_the_line:
            self._on_the_line, self._line_time = self._fetch(ready), now
        count = min(int((now - self._line_time) / self._byte_seconds), len(self._on_the_line))
        self._line_time += count * self._byte_seconds
        data, self._on_the_line = self._on_the_line[:count], self._on_the_line[count:]
        return data

    def _fetch(self, ready: bool) -> bytes:
        exited, data = self._process.has_exited, b""
        if self.link and (ready or exited):
            with contextlib.suppress(LineError):  # Some systems close the pty at the exit.
                data = self.link.receive(0)
        if exited:
            self._left_behind += len(data)
            self.ended = not data or self._left_behind > _MOST_LEFT_BEHIND
        return data

    def resize(self, size: Size) -> None:
        self._process.resize(size)

    def outcome(self) -> int:
        return int(self._process.status())

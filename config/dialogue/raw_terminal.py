"""Raw access to a terminal whose description is unknown or not yet proved."""

import contextlib
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from robots.crt import Description, Line
from robots.crt.describe import vt100
from robots.crt.draw.controls import PAUSE, Controls
from robots.crt.endpoint import XOFF_SECONDS, Policy, RawEndpoint
from robots.crt.input.keys import Paste, Press
from robots.crt.links import console, serial_line
from robots.crt.links.host import system
from robots.crt.links.link import Link, wait_for_any
from robots.crt.pacer import earliest

_GAP_SECONDS = 0.15  # A longer pause separates one key or answer from the next.
_CONSOLE_POLL_SECONDS = 0.05
_SCROLL_SECONDS = 0.032  # the time that a VT100 takes to scroll
_LONGEST_BURST = 128
_MOST_TYPED_AHEAD = 65536


def _typed(press: Press) -> list[Press]:
    """A paste is taken a character at a time, so that each of its lines answers a question."""
    if isinstance(press.key, Paste):
        return [Press(None, bytes([byte])) for byte in press.data]
    return [press]


class RawTerminal:
    """A terminal that is written to and read from in plain bytes, with calls that block.

    Ctrl-C raises KeyboardInterrupt.
    """

    def __init__(self, link: Link) -> None:
        self.link = link
        self.byte_seconds = link.line.byte_seconds if link.line else 0.0
        self.capitals = False  # Text is printed in capitals.
        # The computer's console, if it shares the dialogue. It is read while this terminal waits.
        self.console: RawTerminal | None = None
        # At a wrong baud rate, noise can pass for an XOFF that no XON will follow.
        self._endpoint = RawEndpoint(link, Policy(unattended=True))
        self._presses: deque[Press] = deque()
        self._controls: Controls | None = None

    def controls(self, description: Description) -> Controls:
        """Controls for this line that pad every delay in full, since flow control is not proved.

        Later writes keep to this description's rate and pauses.
        """
        line = self.link.line
        if description.emulator and (size := self.link.size()):
            description = replace(description, rows=size[0], columns=size[1])
        bits = line.bits_per_character if line else 10
        self._controls = Controls(description, line.baud if line else None, bits_per_character=bits)
        return self._controls

    def expect(self, description: Description | None) -> None:
        """Decode input as the games would for this description."""
        self._endpoint.expect(description)

    def _receive(self, timeout: float | None, *, until_idle: bool = False) -> None:
        for event in self._endpoint.wait(timeout, until_idle=until_idle):
            if isinstance(event, Press):
                if event.key == "ctrl-c":
                    raise KeyboardInterrupt
                for press in _typed(event):
                    data = press.data.replace(b"\0", b"")
                    if data and data.isascii() and len(self._presses) < _MOST_TYPED_AHEAD:
                        self._presses.append(Press(press.key, data))

    def _set_pace(self, *, text: bool) -> None:
        controls, line = self._controls, self.link.line
        byte_seconds = controls.byte_seconds if controls else self.byte_seconds
        if text:
            # Text goes to a terminal of any make, which may be as slow as a VT100.
            if line and line.baud <= vt100.FASTEST_BAUD:
                byte_seconds = max(byte_seconds, 1 / vt100.CHARACTER_RATE)
            self._endpoint.set_pace(byte_seconds, _SCROLL_SECONDS, byte_seconds > self.byte_seconds)
        elif controls:
            self._endpoint.set_pace(byte_seconds, controls.pause_seconds, controls.evenly)
        else:
            self._endpoint.set_pace(byte_seconds)

    def write(self, data: bytes, *, text: bool = False) -> None:
        """Send bytes that were made with the last `controls`, or else plain `text`."""
        endpoint = self._endpoint
        if endpoint.muted:
            raise self.link.lost("the modem says NO CARRIER")
        self._set_pace(text=text)
        endpoint.write(data)
        try:
            endpoint.send()
            while not endpoint.is_idle() and endpoint.stalled_for() <= XOFF_SECONDS:
                self._receive(_CONSOLE_POLL_SECONDS if self.console else None, until_idle=True)
                if self.console:
                    self.console._receive(0)
                endpoint.send()
        finally:
            endpoint.restart()

    def print(self, text: str) -> None:
        """Print text in a way that is safe on a terminal of any make."""
        line, newline = self.link.line, b"\r\n"
        # Its flow control is not proved, and a Kaypro II would print fill characters.
        if line and (line.flow == "none" or line.baud <= vt100.FASTEST_BAUD):
            newline += PAUSE
        # A Hazeltine takes a tilde as the start of a control sequence.
        data = (text.upper() if self.capitals else text).replace("~", "\\176")
        self.write(data.encode("ascii", errors="replace").replace(b"\n", newline), text=True)

    def write_last(self, data: bytes) -> None:
        """Send closing bytes at once, even after Ctrl-C or an XOFF."""
        self._set_pace(text=False)
        self._endpoint.send_last(data)

    def read(self, timeout: float | None = None) -> Press:
        """The next key, or a press with no bytes if none has begun within `timeout`."""
        deadline = None if timeout is None else system.clock() + timeout
        while not self._presses:
            left = None if deadline is None else deadline - system.clock()
            if left is not None and left <= 0:
                if self._endpoint.input_deadline() is None or left < -XOFF_SECONDS:
                    return Press(None, b"")
                left = _GAP_SECONDS
            self._endpoint.send()  # An XON may have asked for the last output again.
            self._receive(left)
        return self._presses.popleft()

    def first_with_input(self, timeout: float | None) -> "RawTerminal | None":
        """This terminal or its `console`, whichever has input first; None if time runs out."""
        terminals = [self, self.console] if self.console else [self]
        deadline = None if timeout is None else system.clock() + timeout
        while True:
            for terminal in terminals:
                terminal._receive(0)
                terminal._endpoint.send()
                if terminal._presses:
                    return terminal
            now = system.clock()
            if deadline is not None and now >= deadline:
                return None
            first = earliest(deadline, *(terminal._endpoint.deadline() for terminal in terminals))
            wait_for_any([terminal.link for terminal in terminals], first and max(0, first - now))

    def read_burst(self, timeout: float | None) -> bytes:
        """Read what one key or one answer sends: the bytes up to a pause, or up to a limit."""
        data = self.read(timeout).data
        while 0 < len(data) < _LONGEST_BURST and (
            more := self.read(_GAP_SECONDS + 3 * self.byte_seconds).data
        ):
            data += more
        return data[:_LONGEST_BURST]

    def discard_input(self) -> None:
        self._receive(0)
        self._presses.clear()


@contextlib.contextmanager
def open_raw(where: RawTerminal | Line | None) -> Iterator[RawTerminal]:
    """Open a line, or for None the console, for one block. An open terminal is left open.

    Hold a line for as long as it is in use, since closing it drops DTR and hangs up a modem.
    Hold the console only briefly, since a `StreamPrompter` needs the system's line editing.
    """
    if isinstance(where, RawTerminal):
        yield where
        return
    link = serial_line.open_line(where) if where else console.ConsoleLink()
    with contextlib.closing(link):
        yield RawTerminal(link)

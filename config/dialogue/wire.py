"""Raw access to a terminal that has no description yet."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from robots.crt import Description, Line
from robots.crt.describe import vt100
from robots.crt.draw.controls import Controls
from robots.crt.input.decoder import Decoder
from robots.crt.input.keys import ModemResult
from robots.crt.links.host import system
from robots.crt.links.link import Link, wait_for_any
from robots.crt.pump import Pump

_GAP_SECONDS = 0.15
_STUCK_SECONDS = 10
_GLANCE_SECONDS = 0.05
_LONGEST_BURST = 128
_MOST_TYPED_AHEAD = _MOST_REPEATED = 65536


class Wire:
    """Bytes out at the line's pace, and decoded bytes in. Ctrl-C raises KeyboardInterrupt."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.byte_seconds = link.line.byte_seconds if link.line else 0.0
        self.beside: Wire | None = None  # another keyboard, which is heeded while this one waits
        self._pump = Pump(link)
        self._pump.driver.repaint = self._write_again
        self._input = b""
        self._recent = b""  # the last write, or all since an XOFF was overruled
        self._pattern_byte_seconds = self._text_byte_seconds = self._pump.driver.byte_seconds
        if link.line and link.paced and link.line.baud <= vt100.FASTEST_BAUD:
            # Text goes to a terminal of any make, which may be as slow as a VT100.
            self._text_byte_seconds = max(self.byte_seconds, 1 / vt100.CHARACTER_RATE)

    def controls(self, description: Description) -> Controls:
        """Its bytes with every delay filled, since flow control is not proved yet."""
        line = self.link.line
        if description.emulator and (size := self.link.size()):
            description = replace(description, rows=size[0], columns=size[1])
        bits = line.bits_per_character if line else 10
        controls = Controls(description, line.baud if line else None, bits_per_character=bits)
        self._pump.driver.pause_seconds = controls.pause_seconds  # for `write` to keep
        if self.link.paced:
            self._pattern_byte_seconds = controls.byte_seconds
        self._recent = b""
        return controls

    def expect(self, description: Description | None) -> None:
        """Decode what comes as the games would for this terminal."""
        self._pump.driver.decoder = Decoder(description, self.link.line)

    def _listen(self, timeout: float | None, *, until_idle: bool = False) -> None:
        for event in self._pump.listen(timeout, until_idle=until_idle):
            if isinstance(event, ModemResult):
                if event.hung_up:
                    self.link.hung_up(f"the modem says {event.text}")
            elif event.key == "ctrl-c":
                raise KeyboardInterrupt
            elif event.data.isascii() and len(self._input) < _MOST_TYPED_AHEAD:
                self._input += event.data.replace(b"\0", b"")

    def write(self, data: bytes, *, text: bool = False) -> None:
        """Send bytes that were made with the last `controls`, or else plain `text`."""
        driver = self._pump.driver
        self._recent = (self._recent * driver.overruled + data)[-_MOST_REPEATED:]
        driver.byte_seconds = max(self._pattern_byte_seconds, self._text_byte_seconds * text)
        driver.write(data)
        self._finish_writing()

    def _write_again(self) -> None:
        self._pump.driver.write(self._recent)
        self._finish_writing()

    def _finish_writing(self) -> None:
        driver = self._pump.driver
        give_up = system.clock() + _STUCK_SECONDS
        try:
            while not self._pump.is_idle():
                if self._pump.send():
                    give_up = system.clock() + _STUCK_SECONDS
                left = give_up - system.clock()
                if left > 0 and self.beside:
                    self._listen(min(left, _GLANCE_SECONDS), until_idle=True)
                    self.beside._listen(0)
                elif left > 0:
                    self._listen(left, until_idle=True)
                elif driver.stopped:
                    # At a wrong baud rate, noise can pass for an XOFF that no XON will follow.
                    driver.overrule()
                else:
                    return
        finally:
            driver.restart()

    def write_last(self, data: bytes) -> None:
        """Send closing bytes at once, even after Ctrl-C or an XOFF."""
        self._pump.send_last(data)

    def read_byte(self, timeout: float | None = None) -> bytes:
        """The timeout is for a key to begin."""
        deadline = None if timeout is None else system.clock() + timeout
        while not self._input:
            left = None if deadline is None else deadline - system.clock()
            if left is not None and left <= 0:
                unfinished = self._pump.driver.decoder.deadline() is not None
                if not unfinished or left < -_STUCK_SECONDS:
                    break
                left = _GAP_SECONDS
            self._listen(left)
        byte, self._input = self._input[:1], self._input[1:]
        return byte

    def first_to_speak(self, timeout: float | None) -> "Wire | None":
        """This wire or the one beside it, whichever has input first; None if time runs out."""
        wires = [self, self.beside] if self.beside else [self]
        deadline = None if timeout is None else system.clock() + timeout
        while True:
            for wire in wires:
                wire._listen(0)
                wire.link.alerts.clear()  # There is nothing to redraw.
                if wire._input:
                    return wire
            now = system.clock()
            if deadline is not None and now >= deadline:
                return None
            deadlines = [deadline, *(wire._pump.driver.decoder.deadline() for wire in wires)]
            left = min((max(0, each - now) for each in deadlines if each is not None), default=None)
            wait_for_any([wire.link for wire in wires], left)

    def read_burst(self, timeout: float | None) -> bytes:
        """What one key or one answer sends: bytes until a pause, and not without end."""
        data = self.read_byte(timeout)
        while 0 < len(data) < _LONGEST_BURST and (
            byte := self.read_byte(_GAP_SECONDS + 3 * self.byte_seconds)
        ):
            data += byte
        return data

    def discard_input(self) -> None:
        self._listen(0)
        self._input = b""


class Target:
    """The terminal being described: on a port, at the end of a given wire, or the console."""

    def __init__(self, line: Line | None = None, wire: Wire | None = None) -> None:
        self.line = line
        self._wire = wire
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @contextlib.contextmanager
    def open(self) -> Iterator[Wire]:
        if self._wire is None and self.line:
            from robots.crt.links.serial_line import open_line

            # The port stays open, since closing it drops DTR and hangs up a modem.
            self._wire = Wire(self._cleanup.enter_context(contextlib.closing(open_line(self.line))))
        if self._wire:
            yield self._wire
            return
        from robots.crt.links.console import ConsoleLink

        # The console goes back to its own line editing for each question.
        with contextlib.closing(ConsoleLink()) as link:
            yield Wire(link)

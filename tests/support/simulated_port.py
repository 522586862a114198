"""Our commands on a serial port with a terminal's model at its end, all in simulated time.

A command has a thread, but takes turns with the test. Its clock moves only while it waits, so the
machine's load changes nothing. Only the port's device is replaced, and not the link above it.
"""

import contextlib
import math
import threading
import time

from robots.crt.draw.frame import Frame
from robots.crt.draw.painter import Painter
from robots.crt.draw.style import GRAPHIC, Style
from robots.crt.links import serial_line
from robots.crt.links.channel import Channel
from robots.crt.links.host import system
from tests.support.judge import check_vt100
from tests.support.screens import PATIENCE
from tests.support.stepped_thread import SteppedThread
from tests.support.vt100 import COLUMNS, ROWS, Cable, TimedVT100

PORT = "/dev/simulated"
_DESCRIPTOR = -100
_LEAST_WAIT = 20e-6  # so that a loop which polls sees time pass


class _Device(Channel):
    """The host's end of a Cable, in place of the port's device file."""

    reader = _DESCRIPTOR

    def __init__(self, cable):
        self._cable = cable

    def read(self):
        return self._cable.read()

    def write(self, data):
        self._cable.write(data)
        return len(data)

    def close(self):
        pass


class ModelPort:
    """A serial port with a terminal's model on it, and the clock of the command that uses it."""

    QUIET_SECONDS = 0.25  # longer than any pause within a drawing

    def __init__(self, monkeypatch, model, baud):
        self.model, self.baud = model, baud
        self.cable = Cable(model, baud)
        self.options = "--port", PORT, "--baud", baud
        self.wanted = None  # the last frame that the command asked for
        self._test, self._command = threading.current_thread(), None
        self._turn_ends, self._threads_take_no_time = 0.0, False
        self._real_wait = system.wait
        self._install(monkeypatch)

    def _install(self, monkeypatch):
        def replace(owner, name, simulated):
            real = getattr(owner, name)

            def either(*args):
                # The worker pool's thread waits for real processes.
                thread = threading.current_thread()
                is_pools = type(thread).__module__ == "concurrent.futures.process"
                return (real if thread is self._test or is_pools else simulated)(*args)

            monkeypatch.setattr(owner, name, either)

        def show(painter, frame, reporting=None):
            self.wanted = painter.controls.showable(frame.copy())
            real_show(painter, frame, reporting)

        real_show = Painter.show
        monkeypatch.setattr(Painter, "show", show)
        monkeypatch.setattr(serial_line, "_open", lambda *_: _Device(self.cable))
        replace(time, "monotonic", lambda: self.cable.now)
        replace(time, "perf_counter", lambda: self.cable.now)
        replace(time, "sleep", self.sleep)
        replace(system, "wait", self._wait)

    # Called by the test.

    def start(self, main, *words, threads_take_no_time=False):
        """Start `main(words)`.

        With `threads_take_no_time`, the clock stands still while the command has other threads.
        They must end by themselves, as a solver's does.
        """
        self._command = SteppedThread(main, words)
        self._threads_take_no_time = threads_take_no_time
        return self

    def run(self, seconds):
        self._turn_ends = self.cable.now + seconds
        if self._command:
            self._command.resume()
        self.cable.run_to(max(self._turn_ends, self.cable.now))
        if self._command and self._command.ended:
            self.cable.read()

    def settle(self):
        """Run until the line and the terminal have been idle for a while."""
        give_up = self.cable.now + PATIENCE * max(1, 600 / self.baud)
        while True:
            was_idle, written = self.cable.is_idle, len(self.cable.written)
            self.run(self.QUIET_SECONDS)
            if was_idle and self.cable.is_idle and written == len(self.cable.written):
                return self
            assert self.cable.now < give_up, f"the line is never idle\n{self.text()}"

    def text(self):
        return "\n".join(line.rstrip() for line in self.model.lines()).rstrip()

    def check_no_bytes_lost(self):
        assert (self.model.lost, self.model.unknown) == (0, []), self.text()

    def check_shows(self, frame):
        """The model has the frame's text, reverse video, graphics and cursor, and nothing else."""
        whole = Frame(ROWS, COLUMNS)
        whole.paste(0, 0, frame)
        for number, row in enumerate(self.model.cells):
            wanted = [
                cell + "r" * bool(style & Style.REVERSE) + "g" * bool(style & GRAPHIC)
                for cell, style in zip(*whole.row(number), strict=True)
            ]
            assert row[:COLUMNS] == wanted, "\n".join([self.text(), "is not", *whole.lines()])
        assert (self.model.row, self.model.column) == frame.cursor

    def check(self):
        """Once it has settled, the screen is the last frame that the command asked for."""
        self.settle()
        if self.wanted:
            self.check_shows(self.wanted)
        self.check_no_bytes_lost()
        return self

    def type(self, keys):
        self.cable.type(keys.encode())
        return self

    def press(self, *keys):
        for key in keys:
            self.type(key).check()
        return self

    def until(self, condition):
        """Check each screen until the condition holds. Another process may need real time."""
        deadline = time.monotonic() + PATIENCE
        while self.check() and not condition():
            assert time.monotonic() < deadline, f"timed out\n{self.text()}"
            time.sleep(0.002)
        return self

    def wait(self, text):
        return self.until(lambda: text in self.text())

    def exit_status(self):
        """Wait for the command to end, and check that the model lost and misprinted nothing."""
        deadline = time.monotonic() + PATIENCE
        while not self._command.ended:
            assert time.monotonic() < deadline, f"timed out\n{self.text()}"
            self.run(self.QUIET_SECONDS)
            time.sleep(0.001)
        self.settle().check_no_bytes_lost()
        return self._command.returncode

    def close(self):
        if not self._command:
            return
        self._command.terminate()
        while not self._command.ended:
            with contextlib.suppress(Exception):
                self.run(1)

    # Called in the command's thread.

    def sleep(self, seconds):
        self._pass_time(self.cable.now + max(seconds, _LEAST_WAIT))

    def _wait(self, readers, writers, timeout):
        cable, real = self.cable, [each for each in readers if each != _DESCRIPTOR]
        deadline = math.inf if timeout is None else cable.now + timeout
        self.sleep(0)
        while True:
            readable, writable = self._real_wait(real, writers, 0) if real or writers else ([], [])
            input_at = cable.next_input_at if _DESCRIPTOR in readers else math.inf
            if input_at <= cable.now:
                readable.append(_DESCRIPTOR)
            if readable or writable or cable.now >= deadline:
                return readable, writable
            # Nothing that the terminal has yet to send can come sooner than the adapter's delay.
            self._pass_time(min(deadline, input_at, cable.now + cable.delay))

    def _pass_time(self, until):
        if threading.current_thread() is self._command:
            if self._threads_take_no_time:
                for thread in self._command.background_threads():
                    thread.join()
            while until > self._turn_ends:
                self._command.suspend()
        self.cable.run_to(max(until, self.cable.now))


class SimulatedPort(ModelPort):
    """A ModelPort with a TimedVT100 on it, and a stated flow control."""

    QUIET_SECONDS = 0.1

    def __init__(self, monkeypatch, baud, flow, **set_up):
        self.vt100 = TimedVT100(auto_xon_xoff=flow == "xonxoff", **set_up)
        super().__init__(monkeypatch, self.vt100, baud)
        self.flow = flow
        self.options += "--flow", flow
        self._wraparound = self.vt100.wraparound

    def check_no_bytes_lost(self):
        vt100 = self.vt100
        assert (vt100.lost, vt100.checkerboards, vt100.cut_short) == (0, 0, 0), self.text()
        assert vt100.wraparound == self._wraparound

    def check_shows(self, frame):
        check_vt100(self.vt100, frame)

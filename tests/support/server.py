"""Runs the server in this process, in simulated time, with clients on real ptys and sockets."""

import contextlib
import os
import select
import socket
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from robots.crt import Line, endpoint, find
from robots.crt.emulator.emulator import Emulator
from robots.crt.links.drain import DrainTimer
from robots.crt.links.host import system
from robots.crt.links.unix_socket import listening_at
from robots.crt.stored.settings import SavedLine
from robots.serve.callers import listen
from robots.serve.host_options import HostOptions
from robots.serve.limits import Limits
from robots.serve.server import Server
from tests.support.screens import PATIENCE, PtyScreen, PyteScreen

IAC, SB, SE, WILL, WONT, DO = b"\xff", b"\xfa", b"\xf0", b"\xfb", b"\xfc", b"\xfd"
BINARY, ECHO, SGA, TTYPE, NAWS = b"\0", b"\1", b"\3", b"\x18", b"\x1f"
MENU, INVITATION = "Your code:", "Press any key to play"
_TICK = 0.02


def naws(rows, columns):
    size = columns.to_bytes(2) + rows.to_bytes(2)
    return IAC + SB + NAWS + size.replace(IAC, IAC * 2) + IAC + SE


def location(address):
    """Telnet's SEND-LOCATION (RFC 779), by which a caller on the socket states its address."""
    return IAC + SB + b"\x17" + address.encode() + IAC + SE


def hello(terminal="xterm", size=(24, 80)):
    """All that a telnet client would answer."""
    agreed = [DO + ECHO, DO + SGA, DO + BINARY, WILL + TTYPE, WILL + NAWS]
    name = IAC + SB + TTYPE + b"\0" + terminal.upper().encode() + IAC + SE
    return b"".join(IAC + each for each in agreed) + naws(*size) + name


class Client(PyteScreen):
    """A visitor's terminal. Waiting for text on it runs the server."""

    descriptor = None
    closed = False
    reads = True

    def __init__(self, harness, rows=24, columns=80):
        super().__init__(rows, columns)
        self.harness = harness
        harness.ends.append(self)

    def pump(self):
        while self.reads and self.descriptor is not None and not self.closed:
            if not select.select([self.descriptor], [], [], 0)[0]:
                return
            try:
                data = os.read(self.descriptor, 65536)
            except OSError:
                data = b""
            self.closed = not data
            self.feed(data)

    def type(self, keys):
        os.write(self.descriptor, keys if isinstance(keys, bytes) else keys.encode())
        return self

    def until(self, condition, describe=None):
        return self.harness.until(condition, describe or self.text)

    def press(self, keys, then):
        return self.type(keys).wait(then)

    def code(self):
        return self.wait(MENU).settled().text().split(MENU)[1].split()[0]

    def settled(self):
        while True:
            before = len(self.received)
            self.harness.run(0.3)
            if len(self.received) == before:
                return self

    def begin(self, letter="a"):
        """Choose a game from the menu, and skip its instructions."""
        self.wait(MENU).type(letter)
        self.until(lambda: MENU not in self.text())
        return self.type("q").settled()

    def play(self, letter="a"):
        return self.wait(INVITATION).type(" ").begin(letter)


class SerialClient(Client, PtyScreen):
    """A Client on a pty that the server opens as a serial line, by a link that can be removed."""

    def __init__(self, harness, terminal="vt100", baud=19200):
        super().__init__(harness)
        self.stream.use_utf8 = False
        if terminal == "vt100":
            self.as_vt100()
        self.link = harness.folder / f"line{len(harness.ends)}"
        self.saved = SavedLine(Line(str(self.link), baud), terminal, self.link.name)
        # pyte reads only ANSI terminals, so our own emulator reads the others.
        self.emulator = None if find(terminal).ansi else Emulator(find(terminal))
        self.master = None

    def plug_in(self):
        self.open_pty(24, 80)
        self.descriptor, self.closed = self.master, False
        self.link.symlink_to(self.port)
        return self

    def unplug(self):
        self.link.unlink()
        self.close()
        self.descriptor = None

    def feed(self, data):
        if self.emulator:
            self.received += data
            self.emulator.feed(data)
        else:
            super().feed(data)

    def lines(self):
        lines = super().lines()
        return self.emulator.frame.lines() if self.emulator else lines


class TelnetClient(Client):
    """A Client on a TCP connection to the server's telnet port."""

    def __init__(self, harness, size, receive_buffer):
        super().__init__(harness, *size)
        self.socket = self.cleanup.enter_context(socket.socket())
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.connect(harness.server.listeners[0].address)
        self.descriptor = self.socket.fileno()

    def hang_up(self):
        self.close()
        self.descriptor = None

    def wait_for_hang_up(self):
        self.until(lambda: self.lines() and self.closed)
        return self


class SocketClient(TelnetClient):
    """A Client on a connection to the server's Unix socket."""

    def __init__(self, harness):
        Client.__init__(self, harness)
        self.socket = self.cleanup.enter_context(socket.socket(socket.AF_UNIX))
        self.socket.connect(harness.server.listeners[1].address)
        self.descriptor = self.socket.fileno()


class ServerHarness:
    """A server whose loop and clock the test advances, with its clients and its log."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.ends, self.log = folder, [], []
        self.now = 1000.0
        self.server = None
        self._stop = contextlib.ExitStack()
        monkeypatch.setattr(system, "clock", lambda: self.now)
        # Closing would wait in real time for bytes that have arrived in simulated time.
        monkeypatch.setattr(DrainTimer, "wait_out", lambda *_: None)
        # Closing bytes are paced by our clock, which would otherwise stand still meanwhile.
        skipping = SimpleNamespace(sleep=self._skip, perf_counter=lambda: self.now)
        monkeypatch.setattr(endpoint, "time", skipping)

    def _skip(self, seconds):
        self.now += max(seconds, 0.001)

    def line(self, terminal="vt100", baud=19200):
        return SerialClient(self, terminal, baud).plug_in()

    def start(self, host_options=None, **limits):
        lines = [end.saved for end in self.ends if isinstance(end, SerialClient)]
        folder = self._stop.enter_context(tempfile.TemporaryDirectory())  # The path must be short.
        local = self._stop.enter_context(listening_at(Path(folder, "socket")))
        listeners = [listen("127.0.0.1", 0), local]
        options = host_options or HostOptions()
        server = Server(
            lines, listeners, Limits(**limits), lambda *news: self.log.append(news), options
        )
        self.server = self._stop.enter_context(server)
        self.context = server.context
        return self

    def stop(self):
        self._stop.close()

    def dial(self, size=(24, 80), receive_buffer=0):
        return TelnetClient(self, size, receive_buffer)

    def call(self, terminal="xterm", size=(24, 80), **options):
        return self.dial(size, **options).type(hello(terminal, size))

    def call_socket(self, address=""):
        return SocketClient(self).type((location(address) if address else b"") + hello())

    def faults(self):
        return [news for news in self.log if news[1].startswith("fault")]

    def _tick(self, seconds=_TICK, wait=0.0):
        self.now += seconds
        self.server.loop.step(wait)
        for end in self.ends:
            end.pump()

    def run(self, seconds, tick=_TICK):
        end = self.now + seconds
        while self.now < end:
            self._tick(tick)

    def until(self, condition, describe=lambda: ""):
        """After the first second, time passes no faster than it really does."""
        deadline, began = time.monotonic() + PATIENCE, self.now
        while not (result := condition()):
            assert time.monotonic() < deadline, f"timed out\n{describe()}\n{self.log[-9:]}"
            # A thread needs real time, and gets it before any limit on idleness runs out.
            self._tick(_TICK, 0.0 if self.now < began + 1 else _TICK)
        return result

    def close(self):
        self.stop()
        for end in self.ends:
            end.close()

"""The in-process screen: pyte at the far end of a Link that stands in for a console or a port."""

import io
import re

from robots.crt.input.keys import PASTE_START
from robots.crt.links import console, serial_line
from robots.crt.links.link import Link
from robots.crt.widgets.return_guard import FIRST_REPEAT_SECONDS, LONGEST_SECONDS
from tests.support import screens
from tests.support.screens import PyteScreen
from tests.support.simulation import COMMANDS, Simulation, current_program

_PAUSE, _PAUSE_ON_LINE = FIRST_REPEAT_SECONDS + 0.1, LONGEST_SECONDS + 0.1


class InProcessScreen(PyteScreen):
    """A pyte screen that exchanges bytes with a command in this process, with no pty between."""

    def __init__(self, simulation, port, rows, columns):
        super().__init__(rows, columns)
        self.port, self.size, self.tty = port, (rows, columns), _Tty(self)
        self.link, self.typed, self.unread = None, b"", b""
        self._simulation = simulation

    def start_console(self, *words, term="xterm-256color", env=None):
        env = {"TERM": term, **(env or {})}
        self.process = self._simulation.start(words, env=env, console=self)
        return self

    def start_beside(self, *words, env=None):
        self.on_line = True
        self.process = self._simulation.start(words, env=env)
        return self

    def until(self, condition, describe=None):
        return self.process.until(condition, describe or self.text)

    def pump(self, timeout=0):
        while True:
            if timeout:
                self.process.run_for(timeout)
            data, self.unread = self.unread, b""
            self.feed(data)
            if not (timeout and data):
                return

    def type(self, keys):
        """Type as a person does, who looks at the screen before each Return."""
        data = keys if isinstance(keys, bytes) else keys.encode()
        if isinstance(keys, bytes) or b"\r\n" in data or PASTE_START in data:
            self.type_at_once(data)  # Noise, modems and pastes do not pause.
            return
        for part in re.split(b"(?=\r)", data):
            if part.startswith(b"\r"):
                self.process.run_for(_PAUSE_ON_LINE if self.on_line else _PAUSE)
            self.type_at_once(part)

    def type_at_once(self, data):
        self.typed += data
        self.process.wake()

    def set_size(self, rows, columns):
        self.size = rows, columns
        if self.link:
            self.link.alerts.append("redraw")
            self.process.wake()


class _Tty(io.TextIOBase):
    """The stdout and stderr of a command whose console is an InProcessScreen."""

    def __init__(self, screen):
        self._screen = screen

    def isatty(self):
        return True

    def write(self, text):
        self._screen.unread += text.replace("\n", "\r\n").encode()
        return len(text)


class _PortLink(Link):
    """The Link that a command gets when it opens an InProcessScreen as a serial port."""

    def __init__(self, screen, line):
        super().__init__(line)
        self.name = screen.port
        self._screen, screen.link = screen, self

    def receive(self, timeout, until_writable=False):
        screen = self._screen
        current_program().pause(
            0 if until_writable else timeout, lambda: screen.typed or self.alerts
        )
        data, screen.typed = screen.typed, b""
        return data

    def send(self, data):
        self._screen.unread += data
        return len(data)

    def close(self):
        self._screen.link = None


class _ConsoleLink(_PortLink):
    """The Link that a command gets when it opens an InProcessScreen as its console."""

    def __init__(self, line=None, *, emulator=False):
        super().__init__(current_program().console, line)

    def size(self):
        return self._screen.size if all(self._screen.size) else None


class InProcessScreens:
    """A factory of InProcessScreens, which our commands are patched to open in place of devices."""

    def __init__(self, monkeypatch):
        self._simulation, self._ports = Simulation(monkeypatch), {}
        open_line, run_process = serial_line.open_line, screens.run_process
        require_terminal = console.require_terminal

        def open_port(line, modem=None):
            screen = self._ports.get(line.port)
            return _PortLink(screen, line) if screen else open_line(line, modem)

        def require_console():
            if not current_program().console:
                require_terminal()  # pytest's own standard input is no terminal either

        def run_here(words, stdin, env, **options):
            if words[0] in COMMANDS and not options:
                return self._simulation.run(words, stdin, env)
            return run_process(words, stdin, env, **options)

        monkeypatch.setattr(serial_line, "open_line", open_port)
        monkeypatch.setattr(console, "ConsoleLink", _ConsoleLink)
        monkeypatch.setattr(console, "require_terminal", require_console)
        monkeypatch.setattr(screens, "run_process", run_here)

    def make(self, rows, columns):
        port = f"/dev/in-process/{len(self._ports)}"
        self._ports[port] = InProcessScreen(self._simulation, port, rows, columns)
        return self._ports[port]

    def close(self):
        self._simulation.close()

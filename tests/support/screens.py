"""Runs our commands as real processes, on pipes, on a pty that pyte reads, or in tmux."""

import contextlib
import fcntl
import os
import re
import select
import shlex
import shutil
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte
import pytest

from tests.support.judge import VT100Judge

BIN = Path(sys.executable).parent
PATIENCE = 60  # seconds; only a failing test waits so long, or one on a very busy machine
# The options that go straight to a game, with the same deal in every run.
QUICK = "--no-intro", "--seed", 1


def need(tool):
    """A tool's path. Without it the test is skipped, but in CI it fails."""
    path = shutil.which(tool, path=os.environ["PATH"] + ":/usr/games:/usr/sbin")
    if not path:
        missing(tool)
    return path


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def command(*words):
    program = BIN / words[0]
    return [str(program if program.exists() else words[0]), *map(str, words[1:])]


def run(*words, stdin="", env=None, check=False, **options):
    """Run a command to its end, on pipes. The `in_process` mark replaces `run_process`."""
    result = run_process(words, stdin, env, **options)
    assert not (check and result.returncode), f"{words} failed\n{result.stderr}"
    return result


def run_process(words, stdin, env, **options):
    return subprocess.run(
        command(*words),
        input=stdin,
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        timeout=300,
        **options,
    )


def eventually(condition, describe=lambda: ""):
    """Poll until the condition is true, and return its value."""
    deadline, pause = time.monotonic() + PATIENCE, 0.004
    while True:
        late = time.monotonic() > deadline  # The last look comes after the deadline.
        if result := condition():
            return result
        assert not late, f"timed out\n{describe()}"
        time.sleep(pause)
        pause = min(pause * 1.2, 0.03)  # Looking takes the CPU from what is waited for.


class Screen:
    """A terminal under test: the base class that starts a command and waits for its text."""

    on_line = False  # True if the command reaches it as a serial terminal, with a baud rate

    def __init__(self):
        self.cleanup = contextlib.ExitStack()
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def text(self):
        return "\n".join(line.rstrip() for line in self.lines()).rstrip()

    def until(self, condition, describe=None):
        return eventually(condition, describe or self.text)

    def wait(self, text):
        self.until(lambda: text in self.text())
        return self

    def wait_for_exactly(self, lines):
        if self.on_line:
            lines = getattr(lines, "on_line", lines)
        wanted = "\n".join(line.rstrip() for line in lines).rstrip()
        self.until(lambda: self.text() == wanted, lambda: f"{self.text()}\nis not\n{wanted}")

    def start(self, *words, env=None, **options):
        self.process = subprocess.Popen(
            command(*words), env={**os.environ, **(env or {})}, **options
        )
        self.cleanup.callback(end_process, self.process)
        return self

    def start_beside(self, *words, env=None):
        """Start a command whose own console is pipes; it reaches this screen by a port."""
        self.on_line = True
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self.start(*words, env=env, text=True, start_new_session=True, **pipes)

    def exit_status(self):
        self.until(lambda: self.lines() and self.process.poll() is not None)
        self.lines()  # what it wrote last
        return self.process.returncode

    def close(self):
        self.cleanup.close()


def end_process(process):
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            with contextlib.suppress(OSError):
                pipe.close()


class PtyScreen(Screen):
    """A Screen on a real pty, whose slave is a command's console or its serial port."""

    def open_pty(self, rows, columns):
        self.master, self.slave = os.openpty()
        self.port = os.ttyname(self.slave)
        self.cleanup.callback(self.hang_up)
        self.cleanup.callback(os.close, self.slave)
        self.set_size(rows, columns)

    def set_size(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def start_console(self, *words, term="xterm-256color", env=None):
        return self.start(
            *words,
            env={"TERM": term, **(env or {})},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None


class PyteScreen(Screen):
    """A Screen whose bytes are interpreted by pyte or, after `as_vt100`, by the VT100 model."""

    _vt100 = None

    def __init__(self, rows, columns):
        super().__init__()
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self._lines = {}

    def as_vt100(self):
        """Have the model's screen logic, with WRAPAROUND on and off, take pyte's place."""
        self._vt100 = self.screen = self.stream = VT100Judge()
        return self

    def feed(self, data):
        self.received += data
        self.stream.feed(data.replace(b"\0", b""))

    def lines(self):
        self.pump()
        if self._vt100:
            assert not self._vt100.both[0].checkerboards, "a VT100 prints CAN and SUB"
            return self._vt100.lines()
        screen = self.screen
        for y in screen.dirty:
            row = screen.buffer[y]
            self._lines[y] = "".join([row[x].data for x in range(screen.columns)])
        screen.dirty.clear()
        return [self._lines[y] for y in range(screen.lines)]

    def cursor(self):
        self.pump()
        return self.screen.cursor.y, self.screen.cursor.x

    def garble(self, data):
        self.stream.feed(data)

    def click(self, text):
        row, line = self.until(
            lambda: next(((n, line) for n, line in enumerate(self.lines()) if text in line), None)
        )
        self.type(f"\x1b[<0;{line.index(text) + 1};{row + 1}M")

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.set_size(rows, columns)


class Pyte(PyteScreen, PtyScreen):
    """A PyteScreen that reads a real pty, or the descriptor in `channel` if that is set."""

    def __init__(self, rows=24, columns=80):
        super().__init__(rows, columns)
        self.open_pty(rows, columns)
        self.channel = None

    def pump(self, timeout=0):
        source = self.channel or self.master
        while source is not None and select.select([source], [], [], timeout)[0]:
            try:
                data = os.read(source, 65536)
            except ConnectionResetError:
                break
            if not data:
                break
            self.feed(data)

    def type(self, keys):
        os.write(self.channel or self.master, keys if isinstance(keys, bytes) else keys.encode())


class Tmux(Screen):
    """A Screen that is the one window of a tmux server of its own."""

    def __init__(self, folder, rows=24, columns=80):
        super().__init__()
        self._tmux = [need("tmux"), "-f", "/dev/null", "-S", str(folder / f"t{id(self):x}"[-8:])]
        self._size = "-y", str(rows), "-x", str(columns)

    def tmux(self, *words):
        return subprocess.check_output([*self._tmux, *words], text=True)

    def start_console(self, *words):
        self.tmux("new", "-d", *self._size, f"{shlex.join(command(*words))}; echo EXIT $?; cat")
        self.cleanup.callback(self.tmux, "kill-server")
        return self

    def lines(self):
        return self.tmux("capture-pane", "-p").split("\n")[:-1]

    def type(self, keys):
        data = keys if isinstance(keys, bytes) else keys.encode()
        self.tmux("send-keys", "-H", *data.hex(" ").split())

    def garble(self, data):
        with open(self.tmux("display", "-p", "#{pane_tty}").strip(), "wb") as device:
            device.write(data)

    def exit_status(self):
        return int(self.until(lambda: re.search(r"EXIT (\d+)", self.text()))[1])

"""Our commands on real screens that we did not write: pyte on a pty, tmux and xterm."""

import contextlib
import fcntl
import os
import select
import shlex
import shutil
import struct
import subprocess
import sys
import termios
import time
import tty
from pathlib import Path

import pyte
import pytest

BIN = Path(sys.executable).parent
PATIENCE = 30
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


def run(*words, stdin="", env=None, **options):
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
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out\n{describe()}"
        time.sleep(0.005)
    return result


class Screen:
    def __init__(self):
        self.cleanup = contextlib.ExitStack()
        self.process = None

    def text(self):
        return "\n".join(line.rstrip() for line in self.lines()).rstrip()

    def until(self, condition):
        return eventually(condition, self.text)

    def wait(self, text):
        self.until(lambda: text in self.text())
        return self

    def wait_for_exactly(self, lines):
        wanted = "\n".join(line.rstrip() for line in lines).rstrip()
        eventually(lambda: self.text() == wanted, lambda: f"{self.text()}\nis not\n{wanted}")

    def start(self, *words, env=None, **options):
        self.process = subprocess.Popen(
            command(*words), env={**os.environ, **(env or {})}, **options
        )
        self.cleanup.callback(_end, self.process)
        return self

    def start_beside(self, *words, env=None):
        """Start a command whose own console is pipes; it reaches this screen by a port."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self.start(*words, env=env, text=True, start_new_session=True, **pipes)

    def exit_status(self):
        self.until(lambda: self.lines() and self.process.poll() is not None)
        return self.process.returncode

    def close(self):
        self.cleanup.close()


def _end(process):
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            with contextlib.suppress(OSError):
                pipe.close()


class OnPty(Screen):
    def __init__(self, rows, columns):
        super().__init__()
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


class Pyte(OnPty):
    """pyte at the far end of a pty. Another `channel`, such as a socket, can take its place."""

    def __init__(self, rows=24, columns=80):
        super().__init__(rows, columns)
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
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
            self.received += data
            self.stream.feed(data.replace(b"\0", b""))

    def lines(self):
        self.pump()
        buffer, screen = self.screen.buffer, self.screen
        return [
            "".join(buffer[y][x].data for x in range(screen.columns)) for y in range(screen.lines)
        ]

    def cursor(self):
        self.pump()
        return self.screen.cursor.y, self.screen.cursor.x

    def type(self, keys):
        os.write(self.channel or self.master, keys if isinstance(keys, bytes) else keys.encode())

    def garble(self, data):
        self.stream.feed(data)

    def click(self, text):
        row, line = next((n, line) for n, line in enumerate(self.lines()) if text in line)
        self.type(f"\x1b[<0;{line.index(text) + 1};{row + 1}M")

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.set_size(rows, columns)


class Tmux(Screen):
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
        self.tmux("send-keys", "-H", *keys.encode().hex(" ").split())

    def garble(self, data):
        with open(self.tmux("display", "-p", "#{pane_tty}").strip(), "wb") as device:
            device.write(data)

    def exit_status(self):
        return int(self.wait("EXIT").text().split("EXIT")[1].split()[0])


class Xterm(OnPty):
    """A real xterm as a DEC terminal on a pty, on an X server of its own."""

    def __init__(self, folder, model, rows=24, columns=80):
        tools = need("Xvfb"), need("xterm"), need("xdotool")
        super().__init__(rows, columns)
        tty.setraw(self.slave)
        reader, writer = os.pipe()
        server = subprocess.Popen(
            [
                tools[0],
                "-displayfd",
                str(writer),
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                "1200x900x24",
            ],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        self.cleanup.callback(server.wait)
        self.cleanup.callback(server.terminate)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            self._env = {**os.environ, "DISPLAY": f":{pipe.readline().strip()}", "LC_ALL": "C"}
        self._dump = folder / f"screen{id(self)}"
        resources = (
            f"*printerCommand: cat > {self._dump}.t && mv {self._dump}.t {self._dump}",
            "*printAttributes: 0",
            "*printerExtent: true",
            "*printerAutoClose: true",
            "*VT100.translations: #override <Key>F12: print()",
        )
        words = [tools[1], "-ti", model, "-geometry", f"{columns}x{rows}+0+0"]
        words += [f"-S{self.port}/{self.master}", *(w for r in resources for w in ("-xrm", r))]
        xterm = subprocess.Popen(
            words, pass_fds=[self.master], env=self._env, stderr=subprocess.DEVNULL
        )
        self.cleanup.callback(_end, xterm)
        window = b""
        while not window.endswith(b"\n"):
            assert select.select([self.slave], [], [], PATIENCE)[0], "xterm did not start"
            window += os.read(self.slave, 64)
        self._xdotool("mousemove", "50", "50")
        self.lines()

    def _xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=self._env, check=True)

    def lines(self):
        self._dump.unlink(missing_ok=True)
        for _ in range(PATIENCE):  # A key is lost if the window is not up yet.
            self._xdotool("key", "F12")
            deadline = time.monotonic() + 2
            while time.monotonic() < deadline:
                if self._dump.exists():
                    return self._dump.read_text("latin-1").replace("\r", "").split("\n")
                time.sleep(0.01)
        raise AssertionError("xterm printed no screen")

    def type(self, keys):
        self._xdotool("type", "--delay", "2", "--", keys)

    def press(self, *names):
        self._xdotool("key", *names)

    def wheel(self, notches):
        self._xdotool("click", "--repeat", str(notches), "4")

    def garble(self, data):
        os.write(self.slave, data)

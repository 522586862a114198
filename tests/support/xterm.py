"""Real xterms, on one X server for each process that runs tests."""

import contextlib
import os
import select
import subprocess
import time
import tty

from tests.support.screens import PATIENCE, PtyScreen, end_process, need

_STRIP = 40  # pixels at a window's left that no later window covers


class XServer:
    """An Xvfb server, which starts when it is first needed.

    It has no window manager, so keys go to the window under the pointer.
    """

    def __init__(self):
        self._process = self._display = None
        self._places = []

    def display(self):
        if self._display is None:
            program, (reader, writer) = need("Xvfb"), os.pipe()
            # Without -noreset, it would turn clients away for a while after each test.
            options = f"-displayfd {writer} -noreset -nolisten tcp -screen 0 1600x900x24"
            self._process = subprocess.Popen(
                [program, *options.split()], pass_fds=[writer], stderr=subprocess.DEVNULL
            )
            os.close(writer)
            with os.fdopen(reader) as pipe:
                number = pipe.readline().strip()
            assert number, "Xvfb did not start"
            self._display = f":{number}"
        return self._display

    @contextlib.contextmanager
    def place(self):
        """A new window's left edge, which leaves a strip of each older one to point at."""
        left = max(self._places, default=-_STRIP) + _STRIP
        self._places.append(left)
        yield left
        self._places.remove(left)

    def close(self):
        if self._process:
            self._process.terminate()
            self._process.wait()


class Xterm(PtyScreen):
    """A Screen that is a real xterm on a pty, set to act as one of DEC's terminals."""

    def __init__(self, server, folder, model, rows=24, columns=80, options=()):
        """It speaks Latin-1, unless `options` has -u8."""
        program, _ = need("xterm"), need("xdotool")
        super().__init__()
        self.open_pty(rows, columns)
        tty.setraw(self.slave)
        self._env = {**os.environ, "DISPLAY": server.display(), "LC_ALL": "C"}
        self._encoding = "utf-8" if "-u8" in options else "latin-1"
        self._left = self.cleanup.enter_context(server.place())
        self._dump = folder / f"screen{id(self)}"
        resources = (
            f"*printerCommand: cat > {self._dump}.t && mv {self._dump}.t {self._dump}",
            "*printAttributes: 0",
            "*printerExtent: true",
            "*printerAutoClose: true",
            "*VT100.translations: #override <Key>F12: print()",
        )
        words = [program, "-132", "-ti", model, "-geometry", f"{columns}x{rows}+{self._left}+0"]
        words += [
            *options,
            f"-S{self.port}/{self.master}",
            *(w for r in resources for w in ("-xrm", r)),
        ]
        xterm = subprocess.Popen(
            words, pass_fds=[self.master], env=self._env, stderr=subprocess.DEVNULL
        )
        self.cleanup.callback(end_process, xterm)
        window = b""
        while not window.endswith(b"\n"):
            assert select.select([self.slave], [], [], PATIENCE)[0], "xterm did not start"
            window += os.read(self.slave, 64)
        self.lines()

    def _xdotool(self, *words):
        pointing = "mousemove", str(self._left + _STRIP // 2), "50"
        subprocess.run(["xdotool", *pointing, *words], env=self._env, check=True)

    def lines(self):
        self._dump.unlink(missing_ok=True)
        for _ in range(PATIENCE):  # A key is lost if the window is not up yet.
            self._xdotool("key", "--delay", "0", "F12")
            deadline = time.monotonic() + 2
            while time.monotonic() < deadline:
                if self._dump.exists():
                    return self._dump.read_text(self._encoding).replace("\r", "").split("\n")
                time.sleep(0.005)
        raise AssertionError("xterm printed no screen")

    def type(self, keys):
        self._xdotool("type", "--delay", "2", "--", keys)

    def press(self, *names):
        self._xdotool("key", *names)

    def wheel(self, notches):
        self._xdotool("click", "--repeat", str(notches), "4")

    def garble(self, data):
        os.write(self.slave, data)

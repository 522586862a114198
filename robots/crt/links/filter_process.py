"""A command whose input and output are raw bytes. Import this only where `system.HAS_PTYS`."""

import sys

assert sys.platform != "win32"

import contextlib
import fcntl
import os
import socket
import subprocess
import termios
import tty
from pathlib import Path

_PIECE = 4096
_EXIT_SECONDS = 0.5


class FilterProcess:
    """A process on a socket pair or a raw pty, with its errors apart. Only `close` blocks.

    A socket is the better, since a program may discard its last output as it restores a pty.
    """

    def __init__(self, argv: list[str], folder: Path, *, on_pty: bool) -> None:
        with contextlib.ExitStack() as cleanup:
            if on_pty:
                self._ours, theirs = os.openpty()
                tty.setraw(theirs)
            else:
                pair = socket.socketpair()
                # A small buffer keeps the program's progress and timeouts near the truth.
                pair[1].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _PIECE)
                self._ours, theirs = (end.detach() for end in pair)
            cleanup.callback(os.close, self._ours)
            cleanup.callback(os.close, theirs)
            os.set_blocking(self._ours, False)
            # Not a file, which would lose the messages just when the disk is full.
            self._errors, their_errors = os.pipe()
            cleanup.callback(os.close, self._errors)
            cleanup.callback(os.close, their_errors)
            os.set_blocking(self._errors, False)
            self._process = subprocess.Popen(
                argv,
                stdin=theirs,
                stdout=theirs,
                stderr=their_errors,
                cwd=folder,
                # No variable of the user's may change its options or translate its messages.
                env={"PATH": os.defpath, "HOME": str(folder), "TERM": "dumb", "LC_ALL": "C"},
                start_new_session=True,  # with any pty as its controlling terminal
                preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if on_pty else None,
            )
            self._cleanup = cleanup.pop_all()

    def status(self) -> int | None:
        """The exit status, or None while it runs."""
        return self._process.poll()

    def read(self) -> bytes:
        try:
            return os.read(self._ours, _PIECE)
        except OSError:
            return b""

    def read_errors(self) -> bytes:
        try:
            return os.read(self._errors, 64 * _PIECE)
        except BlockingIOError:
            return b""

    def write(self, data: bytes) -> int:
        """Take what fits, and return how much that was."""
        try:
            return os.write(self._ours, data)
        except OSError:
            return 0

    def close(self) -> None:
        """End the process, with a moment in which to write out its files."""
        with self._cleanup:
            self._process.terminate()
            for _ in range(10):
                self.read()  # It may be blocked in writing its last words.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(_EXIT_SECONDS / 10)
            self._process.kill()
            self._process.wait()

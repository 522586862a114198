"""A command whose input and output are raw bytes. Import this only where `system.HAS_PTYS`."""

import sys

assert sys.platform != "win32"

import contextlib
import os
import socket
import subprocess
import tempfile
import tty
from pathlib import Path

from .pty_process import set_controlling_terminal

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
            self._errors = cleanup.enter_context(tempfile.TemporaryFile())
            self._errors_read = 0
            self._process = subprocess.Popen(
                argv,
                stdin=theirs,
                stdout=theirs,
                stderr=self._errors,
                cwd=folder,
                # No variable of the user's may change its options or translate its messages.
                env={"PATH": os.defpath, "HOME": str(folder), "TERM": "dumb", "LC_ALL": "C"},
                start_new_session=True,
                preexec_fn=set_controlling_terminal if on_pty else None,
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
        data = os.pread(self._errors.fileno(), 64 * _PIECE, self._errors_read)
        self._errors_read += len(data)
        return data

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

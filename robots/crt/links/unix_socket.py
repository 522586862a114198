"""A server's Unix socket: listening on it, and calling it with telnet's protocol."""

import contextlib
import errno
import os
import socket
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from telnetlib3 import telopt

from ..errors import CrtError, LineError
from .telnet import TelnetClient

_MODE = 0o660  # The owner and the group may call, whatever the umask is.
_LONGEST_PATH = 103  # bytes; macOS and the BSDs have the least room in `sun_path`
_CONNECT_SECONDS = 5
# A server ends a call with one of these commands, unless it dies. The bytes are telnetlib3's.
FINISHED, REFUSED = telopt.EOF, telopt.ABORT


def _new_socket(path: Path) -> socket.socket:
    if sys.platform == "win32":
        raise CrtError("Python has no Unix sockets on Windows; use serve --telnet")
    if (length := len(os.fsencode(path))) > _LONGEST_PATH:
        raise CrtError(
            f"a socket's path may have {_LONGEST_PATH} bytes, and this has {length}; "
            "choose a shorter one"
        )
    return socket.socket(socket.AF_UNIX)


def _remove_if_stale(path: Path) -> None:
    try:
        mode = path.lstat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISSOCK(mode):
        raise CrtError(f"cannot listen on {path}: it exists, and is no socket; choose another name")
    with _new_socket(path) as probe:
        probe.setblocking(False)
        result = probe.connect_ex(str(path))
    if result == errno.EACCES:  # Whether it is live cannot be told.
        raise OSError(result, os.strerror(result))
    if result != errno.ECONNREFUSED:
        raise LineError(
            f"cannot listen on {path}: it is in use; stop what listens there, or choose another"
        )
    path.unlink()


@contextlib.contextmanager
def listening_at(path: Path) -> Iterator[socket.socket]:
    """Listen on a new socket file, which is removed at the end."""
    with _new_socket(path) as listener:
        try:
            _remove_if_stale(path)
            listener.bind(str(path))
            made = path.lstat()
            path.chmod(_MODE)  # Nobody can connect before `listen`.
            listener.listen()
        except FileNotFoundError:
            raise CrtError(f"cannot listen on {path}: there is no folder {path.parent}") from None
        except OSError as error:
            raise CrtError(f"cannot listen on {path}: {error.strerror}") from None
        # The copy keeps the inode in use even if `listener` is closed, so `samestat` is safe.
        with listener.dup():
            try:
                yield listener
            finally:
                with contextlib.suppress(OSError):
                    if os.path.samestat(made, path.lstat()):
                        path.unlink()


def connect_to(path: Path) -> socket.socket:
    connection = _new_socket(path)
    connection.settimeout(_CONNECT_SECONDS)
    try:
        connection.connect(str(path))
    except OSError as error:
        connection.close()
        if isinstance(error, PermissionError):
            cause = "only its owner and its group may; join that group"
        elif isinstance(error, FileNotFoundError | ConnectionRefusedError):
            cause = "no server listens there; try later, or run cpm-robots serve --socket"
        else:
            cause = error.strerror or "no answer"
        raise LineError(f"cannot call {path}: {cause}") from None
    return connection


class SocketCall(TelnetClient):
    """A call on a server's Unix socket, which also says what address the caller is at."""

    def __init__(
        self, connection: socket.socket, terminal: str, size: tuple[int, int], address: str
    ) -> None:
        super().__init__("the server", terminal, size, connection)
        self.ending: bytes | None = None  # FINISHED or REFUSED, once the server has said so
        for command in (FINISHED, REFUSED):
            self._telnet.set_iac_callback(command, self._set_ending)
        if address:
            # SEND-LOCATION (RFC 779). It is not negotiated, so that it comes before any key.
            location = telopt.SB + telopt.SNDLOC + address.encode("ascii")
            self._telnet.send_iac(telopt.IAC + location + telopt.IAC + telopt.SE)
            self._flush()

    def _set_ending(self, command: bytes) -> None:
        self.ending = command

    def _flush(self) -> None:
        # A server that has hung up may have left last words. Reading reports the end after them.
        with contextlib.suppress(LineError):
            super()._flush()

"""The server's end of a caller's telnet connection."""

import socket

from telnetlib3 import telopt

from ..crt import LineError
from ..crt.draw.frame import Size
from ..crt.links.telnet import TelnetLink
from .limits import Limits

# We echo, and need no go-ahead: together that is character mode (RFC 857 and 858).
_OURS = (telopt.ECHO, telopt.SGA, telopt.BINARY)
_ASKED = (telopt.TTYPE, telopt.NAWS)
_THEIRS = (*_ASKED, telopt.SGA, telopt.BINARY)
_CTRL_C = 3


class CallerLink(TelnetLink):
    """A caller's connection, which asks for character mode and the terminal's type and size."""

    def __init__(self, connection: socket.socket, limits: Limits) -> None:
        super().__init__(connection, server=True, ours=_OURS, theirs=_THEIRS)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.backlog_bytes // 2)
        self.terminal: str | None = None  # the name that it gives
        self._limits = limits
        self._size: Size | None = None
        telnet = self._telnet
        telnet.slc_simulated = False
        telnet.set_ext_callback(telopt.TTYPE, self._set_terminal)
        telnet.set_ext_callback(telopt.NAWS, self._set_size)
        telnet.set_iac_callback(telopt.IP, lambda _: self._data.append(_CTRL_C))
        telnet.set_iac_callback(telopt.AYT, lambda _: None)  # Its answer would spoil the screen.
        for option in _OURS:
            telnet.iac(telopt.WILL, option)
        for option in _ASKED:
            telnet.iac(telopt.DO, option)

    def _set_terminal(self, name: str) -> None:
        self.terminal = name

    def _set_size(self, rows: int, columns: int) -> None:
        limited = min(rows, self._limits.rows), min(columns, self._limits.columns)
        size = limited if rows and columns else None  # 0 says that there is no value (RFC 1073).
        if size != self._size and not self.alerts:
            self.alerts.append("redraw")
        self._size = size

    @property
    def refuses_its_type(self) -> bool:
        return self._telnet.remote_option.get(telopt.TTYPE) is False

    def size(self) -> Size | None:
        return self._size

    def lost(self, cause: object) -> LineError:
        """The log names the caller, so the message need not."""
        return LineError(f"lost ({cause.strerror})" if isinstance(cause, OSError) else "hung up")

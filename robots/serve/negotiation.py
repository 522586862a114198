"""Finding out a caller's terminal: by telnet negotiation, or else by asking."""

import contextlib
import socket
import textwrap
from collections.abc import Callable

from telnetlib3 import telopt

from ..crt import Description, Line, LineError
from ..crt.draw.frame import Size
from ..crt.errors import suggest
from ..crt.input.decoder import Decoder
from ..crt.input.keys import Press
from ..crt.links.host import system
from ..crt.links.sockets import parse_ip
from ..crt.links.telnet import TelnetLink
from ..crt.links.unix_socket import FINISHED, REFUSED
from ..crt.widgets.line_editor import LineEditor
from .limits import InputLimiter, Limits
from .loop import NEVER, LoopTask
from .station import STOPPING
from .terminals import KnownTerminals

# We echo, and need no go-ahead: together that is character mode (RFC 857 and 858).
_OURS = (telopt.ECHO, telopt.SGA, telopt.BINARY)
_ASKED = (telopt.TTYPE, telopt.NAWS)
_THEIRS = (*_ASKED, telopt.SGA, telopt.BINARY)
_CTRL_C = 3
RATES = (110, 150, 300, 600, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200)
_USUAL_TERMINAL = "vt100"
# How long to wait for any telnet reply, and then for the terminal type, before asking.
_FIRST_ANSWER_SECONDS, _LAST_ANSWER_SECONDS = 1.0, 4.0
_LONGEST_ANSWER = 40
_MOST_ANSWERS = 10
_WIDTH = 38
_WELCOME = f"""
ROBOTS
Name your terminal, and its rate if it
is on a slow line, as in: adm3a 1200
Return alone is {_USUAL_TERMINAL}; ? lists them.
"""
_QUESTION = "Terminal? "


class CallerLink(TelnetLink):
    """A caller's connection, which asks for character mode and the terminal's type and size."""

    def __init__(self, connection: socket.socket, limits: Limits) -> None:
        super().__init__(connection, server=True, ours=_OURS, theirs=_THEIRS)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.backlog_bytes // 2)
        self.terminal: str | None = None  # the terminal type that the client reports
        self.limits = limits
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
        limited = min(rows, self.limits.rows), min(columns, self.limits.columns)
        size = limited if rows and columns else None  # 0 says that there is no value (RFC 1073).
        if size != self._size and not self.alerts:
            self.alerts.append("redraw")
        self._size = size

    @property
    def refuses_its_type(self) -> bool:
        return self._telnet.remote_option.get(telopt.TTYPE) is False

    def take_address(self) -> str:
        """The address that the caller has newly stated, if it is believed."""
        return ""

    def refuse(self, words: str) -> None:
        """Say why the call is not taken."""
        self.write(words.encode())

    def size(self) -> Size | None:
        return self._size

    def lost(self, cause: object) -> LineError:
        """The log names the caller, so the message need not."""
        return LineError(f"lost ({cause.strerror})" if isinstance(cause, OSError) else "hung up")


class SocketCallerLink(CallerLink):
    """A connection on the Unix socket, where `cpm-robots call` may state the caller's address."""

    def __init__(self, connection: socket.socket, limits: Limits) -> None:
        super().__init__(connection, limits)
        self._address, self._ending = "", FINISHED
        self._telnet.set_ext_callback(telopt.SNDLOC, self._set_address)

    def _set_address(self, text: str) -> None:
        self._telnet.set_ext_callback(telopt.SNDLOC, lambda _: None)  # Only the first counts.
        with contextlib.suppress(ValueError):
            self._address = str(parse_ip(text))

    def take_address(self) -> str:
        address, self._address = self._address, ""
        return address

    def refuse(self, words: str) -> None:
        self._ending = REFUSED
        super().refuse(words)

    def close(self) -> None:
        self._telnet.send_iac(telopt.IAC + self._ending)
        with contextlib.suppress(LineError):
            self._flush()
        super().close()


class TerminalNegotiation(LoopTask):
    """A task that waits for a new caller's terminal type, and asks for it if none is reported."""

    activity = "naming its terminal"

    def __init__(
        self,
        name: str,
        origin: str,
        link: CallerLink,
        known: KnownTerminals,
        on_address: Callable[[str], None],
        on_terminal: Callable[[Description], None],
        lost: Callable[[str], None],
    ) -> None:
        """It ends by calling either `on_terminal`, with any rate set on the link, or `lost`.

        Before that, `on_address` is given any address that is stated, and may raise LineError.
        """
        self.name, self.origin, self._link, self._known = name, origin, link, known
        self._on_address, self._on_terminal, self._lost = on_address, on_terminal, lost
        self._began = system.clock()
        self._input_limiter = InputLimiter(link.limits.bytes_per_second)
        self._decoder = Decoder(None, modem=False)
        self._asked = False
        self._editor = LineEditor(_LONGEST_ANSWER)
        self._answers = 0

    def turn(self, now: float, readable: bool) -> None:
        try:
            if description := self._handle_input(now):
                self._on_terminal(description)
            else:
                self._schedule(now)
        except LineError as error:
            self._link.close()
            self._lost(str(error))

    def _handle_input(self, now: float) -> Description | None:
        link = self._link
        received = link.receive_raw() if now >= self._input_limiter.ready_at else b""
        data = link.interpret(self._input_limiter.admit(received, now))
        if self._input_limiter.dropped > link.limits.flood_bytes:
            raise LineError("cut off for sending too much")
        if address := link.take_address():
            self._on_address(address)
        if link.terminal and not self._editor.text and (found := self._known.find(link.terminal)):
            return found
        timeout = _LAST_ANSWER_SECONDS if link.speaks_telnet else _FIRST_ANSWER_SECONDS
        settled = data or link.terminal is not None or link.refuses_its_type
        if not self._asked and (settled or now >= self._began + timeout):
            self._asked = True
            self._write(_WELCOME + _QUESTION)
        for event in self._decoder.feed(data, now):
            if isinstance(event, Press) and isinstance(event.key, str):
                if found := self._press(event.key):
                    return found
        return None

    def _schedule(self, now: float) -> None:
        """Set `due` and `readers`. Raises LineError if the caller has run out of time."""
        last = self._began + self._link.limits.negotiation_seconds
        if now >= last:
            self._write("\nNo answer. Goodbye.\n")
            raise LineError("named no terminal")
        listening = now >= self._input_limiter.ready_at
        self.readers = self._link.descriptors() if listening else ()
        checks = (self._began + wait for wait in (_FIRST_ANSWER_SECONDS, _LAST_ANSWER_SECONDS))
        self.due = min(
            last,
            next((check for check in checks if check > now), NEVER),
            NEVER if listening else self._input_limiter.ready_at,
            self._decoder.deadline() or NEVER,
            now + _FIRST_ANSWER_SECONDS if self._link.held() else NEVER,
        )

    def _write(self, text: str) -> None:
        self._link.write(text.replace("\n", "\r\n").encode("ascii", "replace"))

    def _press(self, key: str) -> Description | None:
        if key in ("ctrl-c", "ctrl-d"):
            raise LineError("left")
        if key == "enter":
            return self._parse_answer(self._editor.take())
        before = self._editor.text
        self._editor.press(key)
        self._write(self._editor.echo_since(before))
        return None

    def _parse_answer(self, answer: str) -> Description | None:
        """The terminal that an answer names. If there is none, explain why and ask again."""
        words = answer.lower().replace(",", " ").removesuffix("baud").split()
        whole = self._known.has(" ".join(words))  # The name may end in a number, as "wyse 50".
        rate = int(words.pop()) if words and words[-1].isdecimal() and not whole else None
        name = " ".join(words) or _USUAL_TERMINAL
        found = self._known.find(name)
        if found and (rate is None or rate in RATES):
            if rate:
                self._link.line, self._link.paced = Line(self.name, rate), True
            return found
        if name == "?":
            reply = " ".join(self._known.names)
        elif found:
            reply = f"The rates are {', '.join(map(str, RATES))}."
        else:
            reply = f"That one is not known here.{suggest(name, self._known.names)}"
        self._answers += 1
        if self._answers >= _MOST_ANSWERS:
            raise LineError("named no terminal")
        self._write(f"\n{textwrap.fill(reply, _WIDTH, break_on_hyphens=False)}\n{_QUESTION}")
        return None

    def recover(self) -> None:
        self._link.close()
        self._lost("cut off by that fault")

    def close(self) -> None:
        with contextlib.suppress(LineError):
            self._write(f"\n{STOPPING}\n")
        self._link.close()

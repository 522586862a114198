"""Callers by telnet or the Unix socket: accepting them within the limits, and their stations."""

import contextlib
import errno
import ipaddress
import socket
from functools import partial

from telnetlib3 import telopt

from ..crt import Description, LineError
from ..crt.endpoint import Endpoint, Policy
from ..crt.links.sockets import parse_ip
from ..crt.links.unix_socket import REFUSED
from ..crt.stored.folders import terminals_folder
from .limits import Limits, TokenBucket
from .lobby.lobby import Lobby
from .loop import NEVER, LoopTask
from .negotiation import CallerLink, SocketCallerLink, TerminalNegotiation
from .station import Station
from .terminals import KnownTerminals
from .watched_file import WatchedFile

# A network buffers anyway, so larger and fewer writes do no harm.
_POLICY = Policy(modem=False, lead_seconds=0.1, unattended=True)
_BACKLOG = 128
_RETRY_SECONDS = 0.5  # when the system has no descriptor to give
_IPV6_PREFIX_BITS = 64  # One subscriber usually has every address of a /64.
_TELNET, _SOCKET = "telnet", "socket"  # in the log; the second also names a caller with no address
_SORRY = "Sorry, {}. Try again later.\r\n"
_BUSY, _TOO_MANY = "every line is busy", "there are too many calls from that address"


class CallerStation(Station):
    """A station on a caller's connection, which hangs up when the visit ends or a limit is hit."""

    remote = True
    closing_message = "Goodbye."
    _attract_since = NEVER

    @property
    def _link(self) -> CallerLink:
        assert isinstance(self.endpoint.link, CallerLink)
        return self.endpoint.link

    def _read(self, now: float) -> bytes:
        return self._link.interpret(self.input_limiter.admit(self._link.receive_raw(), now))

    def _enforce_limits(self, now: float) -> float:
        limits = self.context.limits
        if self.input_limiter.dropped > limits.flood_bytes:
            self.closing_message = "That is too much input. Goodbye."
            raise LineError("cut off for sending too much")
        if self.endpoint.stalled_for() >= limits.stall_seconds:
            raise LineError("cut off for taking no output")
        self._attract_since = NEVER if self.visit else min(self._attract_since, now)
        if now >= self._attract_since + limits.attract_seconds:
            raise LineError("cut off for being idle")
        return self._attract_since + limits.attract_seconds

    def _dismiss_visitor(self) -> None:
        self.closing_message = f"{self.interrupt('', 'left')} Goodbye.".lstrip()
        raise LineError("left")

    def show_interruption(self, text: str) -> None:
        self.closing_message = f"{text} Goodbye."
        raise LineError("cut off by the host")

    def _disconnect(self, why: str) -> None:
        self._on_disconnect(why)
        try:
            self._hang_up()
        finally:
            self.end_visit("was cut off")

    def _hang_up(self) -> None:
        with contextlib.closing(self._link), contextlib.suppress(LineError):
            self._link.write(self.endpoint.take_closing_bytes(self.closing_message))

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._hang_up()


def origin_of(host: str) -> str:
    """The key under which limits count a host: its IPv4 address, or its IPv6 prefix."""
    address = parse_ip(host)
    if isinstance(address, ipaddress.IPv4Address):
        return host
    return str(address.ipv4_mapped or ipaddress.ip_network((address, _IPV6_PREFIX_BITS), False))


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket. Raises LineError."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            cause = "it is in use; stop what listens there, or choose another port"
        elif code == errno.EACCES:
            cause = "that is not allowed; choose a port above 1023, such as 2323"
        else:
            cause = "this machine has no such address; 0.0.0.0 means all that it has"
        raise LineError(f"cannot listen on {host} port {port}: {cause}") from None


class Callers:
    """The calls of every listener, each of which gets a station once its terminal is known."""

    def __init__(self, lobby: Lobby) -> None:
        self._context, self._lobby = lobby.context, lobby
        self.calls: dict[CallerLink, TerminalNegotiation | CallerStation] = {}
        folder = terminals_folder()
        self._known = WatchedFile(folder, partial(KnownTerminals, [folder]))
        controls_cache = self._context.controls_cache
        self._context.follow("terminals", self._known, lambda _: controls_cache.forget_terminals())
        self._count = 0
        self._refusal_logged = ""

    def answer(self, connection: socket.socket, host: str) -> None:
        """`host` is "" on the Unix socket. Raises OSError if the caller has gone."""
        limits, origin = self._context.limits, host and origin_of(host)
        is_busy = len(self.calls) >= limits.callers
        if is_busy or self._has_too_many(origin):
            refusal = _BUSY if is_busy else _TOO_MANY
            listener = _TELNET if host else _SOCKET
            self.log_refusal(listener, f"refused {host or 'a call'}: {refusal}")
            ending = b"" if host else telopt.IAC + REFUSED
            with connection:
                connection.setblocking(False)
                connection.send(_SORRY.format(refusal).encode() + ending)
            return
        self._count += 1
        self._refusal_logged = ""
        link = (CallerLink if host else SocketCallerLink)(connection, limits)
        self.calls[link] = TerminalNegotiation(
            f"{host or _SOCKET} #{self._count}",
            origin,
            link,
            self._known.content,
            on_address=partial(self._set_address, link),
            on_terminal=partial(self._start_station, link),
            lost=partial(self._end, link),
        )
        self._context.loop.add(self.calls[link])

    def _has_too_many(self, origin: str) -> bool:
        others = sum(call.origin == origin for call in self.calls.values())
        return bool(origin) and others >= self._context.limits.callers_per_address

    def _set_address(self, link: CallerLink, host: str) -> None:
        call, origin = self.calls[link], origin_of(host)
        call.name = call.name.replace(_SOCKET, host)
        if self._has_too_many(origin):
            link.refuse(_SORRY.format(_TOO_MANY))
            raise LineError(f"refused: {_TOO_MANY}")
        call.origin = origin

    def log_refusal(self, listener: str, message: str) -> None:
        if message != self._refusal_logged:
            self._context.log(listener, message)
        self._refusal_logged = message

    def _start_station(self, link: CallerLink, description: Description) -> None:
        context, call = self._context, self.calls[link]
        # Telnet does not report the encoding. An emulator with 256 colours is assumed to use UTF-8.
        utf8 = description.emulator and description.colours == 256
        controls = context.controls_cache.controls(description, link.line, utf8=utf8, remote=True)
        link.alerts.clear()  # The first screen has the reported size, so no redraw is needed.
        endpoint, lost = Endpoint(link, controls, _POLICY), partial(self._end, link)
        self.calls[link] = CallerStation(self._lobby, endpoint, call.name, call.origin, lost)
        context.loop.remove(call)
        context.loop.add(self.calls[link])
        rate = f" at {link.line.baud} baud" if link.line else ""
        size = f"{endpoint.rows}x{endpoint.columns}"
        context.log(call.name, f"called, as {description.name}, {size}{rate}")

    def _end(self, link: CallerLink, why: str) -> None:
        call = self.calls.pop(link)
        self._context.loop.remove(call)
        self._context.log(call.name, why)


class Listener(LoopTask):
    """A task that accepts calls on a TCP port or a Unix socket, at a limited rate."""

    def __init__(self, callers: Callers, listener: socket.socket, limits: Limits) -> None:
        self._callers, self._listener = callers, listener
        listener.setblocking(False)
        self._is_tcp = listener.family in (socket.AF_INET, socket.AF_INET6)
        self.name = _TELNET if self._is_tcp else _SOCKET
        self.address = listener.getsockname()[:2] if self._is_tcp else listener.getsockname()
        self._accepting = TokenBucket(limits.calls_per_second, limits.calls_per_second)

    def place(self, form: str) -> str:
        """The socket's path, or the host and the port put into `form`."""
        return form.format(*self.address) if self._is_tcp else str(self.address)

    def turn(self, now: float, readable: bool) -> None:
        if self._accepting.left(now) < 1:
            self.due, self.readers = self._accepting.ready_at(2), ()
            return
        self.readers = [self._listener.fileno()]
        try:
            connection, peer = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError as error:
            self._callers.log_refusal(self.name, f"cannot answer a call: {error.strerror}")
            self.due, self.readers = now + _RETRY_SECONDS, ()
            return
        self._accepting.spend(1, now)
        try:
            self._callers.answer(connection, peer[0] if self._is_tcp else "")
        except OSError:  # The caller has already hung up.
            connection.close()

    def close(self) -> None:
        self._listener.close()

"""Telnet callers: accepting their connections within the limits, and their stations."""

import contextlib
import errno
import ipaddress
import socket
from functools import partial

from ..crt import Description, LineError
from ..crt.endpoint import Endpoint, Policy
from .context import ServerContext
from .limits import TokenBucket
from .loop import NEVER, LoopTask
from .negotiation import CallerLink, TerminalNegotiation
from .station import Station
from .terminals import KnownTerminals

# A network buffers anyway, so larger and fewer writes do no harm.
_POLICY = Policy(modem=False, lead_seconds=0.1, unattended=True)
_BACKLOG = 128
_RETRY_SECONDS = 0.5  # when the system has no descriptor to give
_IPV6_PREFIX_BITS = 64  # One subscriber usually has every address of a /64.


class CallerStation(Station):
    """A station on a caller's connection, which hangs up when the visit ends or a limit is hit."""

    remote = True
    closing_message = "Goodbye."
    _attract_since: float | None = None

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
        if self.visit:
            self._attract_since = None
            return NEVER
        if self._attract_since is None:
            self._attract_since = now
        if now >= self._attract_since + limits.attract_seconds:
            raise LineError("cut off for being idle")
        return self._attract_since + limits.attract_seconds

    def _say_goodbye(self, code: str, failure: str, now: float) -> None:
        if failure:
            self.closing_message = f"{failure} Goodbye."
        elif code:
            self.closing_message = f"Your game is kept under the code {code}. Goodbye."
        raise LineError("left")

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
    address = ipaddress.ip_address(host.partition("%")[0])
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


class TelnetListener(LoopTask):
    """A task that accepts calls, and gives each a station once its terminal is known."""

    name = "telnet"

    def __init__(self, context: ServerContext, listener: socket.socket) -> None:
        self._context, self._listener = context, listener
        listener.setblocking(False)
        self.address: tuple[str, int] = listener.getsockname()[:2]
        self.calls: dict[str, TerminalNegotiation | CallerStation] = {}  # by name
        self._origins: dict[str, str] = {}  # by name
        self._known = KnownTerminals()
        self._count = 0
        rate = context.limits.calls_per_second
        self._accepting = TokenBucket(rate, rate)
        self._refusal_logged = ""

    def turn(self, now: float, readable: bool) -> None:
        if self._accepting.left(now) < 1:
            self.due, self.readers = self._accepting.ready_at(2), ()
            return
        self.readers = [self._listener.fileno()]
        try:
            connection, (host, *_) = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError as error:
            self._log_refusal(f"cannot answer a call: {error.strerror}")
            self.due, self.readers = now + _RETRY_SECONDS, ()
            return
        self._accepting.spend(1, now)
        try:
            self._answer(connection, host)
        except OSError:  # The caller has already hung up.
            connection.close()

    def _answer(self, connection: socket.socket, host: str) -> None:
        context, origin = self._context, origin_of(host)
        if refusal := self._refusal(origin):
            self._log_refusal(f"refused {host}: {refusal}")
            with connection:
                connection.setblocking(False)
                connection.send(f"Sorry, {refusal}. Try again later.\r\n".encode())
            return
        self._count += 1
        name, link = f"{host} #{self._count}", CallerLink(connection, context.limits)

        def lost(why: str) -> None:
            link.close()
            self._end(name, why)

        on_terminal = partial(self._start_station, name, link)
        self._origins[name], self._refusal_logged = origin, ""
        task = TerminalNegotiation(name, link, context.limits, self._known, on_terminal, lost)
        self._set_task(name, task)

    def _refusal(self, origin: str) -> str:
        limits = self._context.limits
        if len(self.calls) >= limits.callers:
            return "every line is busy"
        if list(self._origins.values()).count(origin) >= limits.callers_per_address:
            return "there are too many calls from that address"
        return ""

    def _log_refusal(self, message: str) -> None:
        if message != self._refusal_logged:
            self._context.log(self.name, message)
        self._refusal_logged = message

    def _set_task(self, name: str, task: TerminalNegotiation | CallerStation) -> None:
        if name in self.calls:
            self._context.loop.remove(self.calls[name])
        self.calls[name] = task
        self._context.loop.add(task)

    def _start_station(self, name: str, link: CallerLink, description: Description) -> None:
        context = self._context
        # Telnet does not report the encoding. An emulator with 256 colours is assumed to use UTF-8.
        utf8 = description.emulator and description.colours == 256
        controls = context.controls_cache.controls(description, link.line, utf8=utf8, remote=True)
        link.alerts.clear()  # The first screen has the reported size, so no redraw is needed.
        endpoint = Endpoint(link, controls, _POLICY)
        lost = partial(self._end, name)
        self._set_task(name, CallerStation(context, endpoint, name, self._origins[name], lost))
        rate = f" at {link.line.baud} baud" if link.line else ""
        size = f"{endpoint.rows}x{endpoint.columns}"
        context.log(name, f"called, as {description.name}, {size}{rate}")

    def _end(self, name: str, why: str) -> None:
        self._context.loop.remove(self.calls.pop(name))
        del self._origins[name]
        self._context.log(name, why)

    def close(self) -> None:
        self._listener.close()

"""The serial back end: a device or a URL, through pyserial."""

import contextlib
import errno
import os
import time
from typing import Any

import serial

from ..errors import CrtError, LineError, RefusedSettingError
from .address import Address, AddressError, parse
from .channel import Channel
from .channel_link import ChannelLink
from .drain import DrainTimer
from .host import system
from .line import Line
from .link import LEAVING_SECONDS, Link
from .relay import READ_SECONDS, RelayedPort
from .sockets import SocketChannel, connect, explain_no_connection

_REFUSALS = (ValueError, NotImplementedError, *system.PORT_FAULTS)


class PortLink(ChannelLink):
    """A link to whatever --port names, which is closed promptly even if its output is stalled."""

    def _closing_deadline(self) -> float:
        return self.leave_by or time.perf_counter() + LEAVING_SECONDS


class SerialLink(PortLink):
    """A link to a serial port, whose settings can be changed while it is open."""

    line: Line

    def configure(self, line: Line) -> None:
        _check_parity(line)
        self._drain.wait_out()
        before = self.line
        if not self._apply(line):
            if not self._apply(before):
                raise RefusedSettingError(
                    f"{self.name} confirms neither the new nor the old settings"
                )
            changes = _differences(line, before) or "its settings"
            raise RefusedSettingError(f"{self.name} refuses {changes}")
        self.line, self._drain = line, DrainTimer(self._channel, line)
        if before.flow == "rtscts" != line.flow and (port := self._channel.port):
            with contextlib.suppress(*_REFUSALS):
                port.rts = port.rts  # Flow control may have left it in either state.

    def _apply(self, line: Line) -> bool:
        """Set the port, and return whether it now has these settings."""
        port, accepted = self._channel.port, True
        for name, value in _settings(line).items():
            if name not in self._channel.ignored_settings and getattr(port, name) != value:
                # Each setter stores its value and then applies them all, so only the last counts.
                accepted = False
                with contextlib.suppress(*_REFUSALS):
                    setattr(port, name, value)
                    accepted = True
        return accepted and self._channel.actual_line(line) == line

    def modem_line(self, name: str) -> bool | None:
        if name == "rts" and self.line.flow == "rtscts":
            return None
        return self._channel.modem_line(name)

    def set_modem_line(self, name: str, on: bool) -> None:
        if name == "rts" and self.line.flow == "rtscts":
            raise RefusedSettingError("RTS cannot be set while the flow control is rtscts")
        if (before := self.modem_line(name)) is None:
            return super().set_modem_line(name, on)
        try:
            setattr(self._channel.port, name, on)
        except _REFUSALS:
            with contextlib.suppress(*_REFUSALS):  # pyserial keeps even a value that was refused.
                setattr(self._channel.port, name, before)
        if self.modem_line(name) != on:
            raise RefusedSettingError(f"{self.name} refuses to change {name.upper()}")


def open_line(line: Line, modem: dict[str, bool] | None = None) -> Link:
    """Open a port. Raises LineError, with the cure, if it is missing, busy or forbidden.

    Raises RefusedSettingError if it does not then have the line's settings.
    `modem` has the states of "dtr" and "rts". Each is on unless it says otherwise.
    """
    address = parse(line.port)
    _check_parity(line)
    try:
        channel = _open(address, line, modem or {})
    except _REFUSALS as error:
        if isinstance(error, system.PORT_FAULTS) and error.args[:1] != (errno.EINVAL,):
            raise _refusal(line.port, address, error) from None
        raise RefusedSettingError(
            f"cannot use {line}; the port refuses these settings, so try others, such as 9600 8N1"
        ) from None
    if (actual := channel.actual_line(line)) != line:
        channel.close()
        raise RefusedSettingError(
            f"{line.port} refuses {_differences(line, actual)}; its driver set "
            f"{_differences(actual, line)} instead, so choose other settings or another adapter"
        )
    link = (SerialLink if channel.port else PortLink)(line.port, channel, line)
    if address.scheme == "spy":
        from .spy import SpyLog

        try:
            link.spy = SpyLog(address.options)
        except CrtError:
            channel.close()
            raise
    return link


def _check_parity(line: Line) -> None:
    if line.parity not in system.PARITIES and not parse(line.port).host:
        raise RefusedSettingError(
            f"{line.port} refuses framing {line.framing}; this system has no mark or space parity, "
            "so set the terminal to even, odd or none"
        )


def _differences(line: Line, other: Line) -> str:
    """The settings of `line` that `other` lacks, in words."""
    names = [n for n in ("baud", "framing", "flow") if getattr(line, n) != getattr(other, n)]
    return ", ".join(f"{name} {getattr(line, name)}" for name in names)


def _settings(line: Line) -> dict[str, Any]:
    """A line's settings, by pyserial's names."""
    return {
        "baudrate": line.baud,
        "bytesize": line.data_bits,
        "parity": line.parity,
        "stopbits": line.stop_bits,
        # We obey XOFF ourselves, but from across a network that would come too late.
        "xonxoff": line.flow == "xonxoff" and parse(line.port).scheme == "rfc2217",
        "rtscts": line.flow == "rtscts",
    }


def _open(address: Address, line: Line, modem: dict[str, bool]) -> Channel:
    if address.scheme == "socket":
        return SocketChannel(connect(line.port, address.host, address.number))
    # Every option is set before opening: pyserial's setters reconfigure an open port.
    settings: dict[str, Any] = _settings(line) | {"exclusive": True, "timeout": READ_SECONDS}
    if address.scheme == "hwgrep":
        return system.open_device(_matching_device(line.port), settings, modem)
    if address.device:
        return system.open_device(system.device_name(address.device), settings, modem)
    port = serial.serial_for_url(line.port, do_not_open=True, **settings)
    for name, on in modem.items():
        setattr(port, name, on)
    port.open()
    return RelayedPort(port)


def _matching_device(url: str) -> str:
    try:
        return str(serial.serial_for_url("hwgrep" + url[len("hwgrep") :], do_not_open=True).port)
    # Under Wine, pyserial's list of ports lacks a function that it needs.
    except (serial.SerialException, AttributeError):
        raise FileNotFoundError(errno.ENOENT, "no match") from None


def check_port(line: Line) -> None:
    """Raise the error that opening a device would. A URL's server need not be up yet."""
    if parse(line.port).scheme in ("", "alt", "hwgrep", "spy"):
        open_line(line).close()


def _refusal(url: str, address: Address, error: Exception) -> LineError:
    if address.host:
        return LineError(_explain_server(url, error))
    port = address.device or url
    if error.args and error.args[0] in (errno.ENOTTY, errno.EISDIR):
        return AddressError(
            f"{port} is not a serial port; name a device such as {system.EXAMPLE_PORT}"
        )
    return LineError(_explain(port, error))


def _explain(port: str, error: Exception) -> str:
    code = error.args[0] if error.args else None
    if code in (errno.ENOENT, errno.ENOTDIR):
        names = ", ".join(device for device, _ in available_ports()[:6]) or "none"
        return f"there is no port {port}; is the adapter plugged in? Ports found: {names}"
    if code in (errno.EACCES, errno.EPERM):
        return f"no permission to open {port}; {system.PERMISSION_ADVICE}"
    if code in (errno.EBUSY, errno.EAGAIN):
        return f"{port} is busy; {system.BUSY_ADVICE.format(name=os.path.basename(port))}"
    cause = os.strerror(code) if isinstance(code, int) else "it does not respond"
    return f"cannot open {port} ({cause}); check the adapter and the line settings"


def _explain_server(url: str, error: Exception) -> str:
    # pyserial tells these apart only in words.
    if "does not seem to support RFC2217" in str(error):
        return f"cannot open {url} (the server does not speak RFC 2217); try socket://"
    if "waiting for option 'control'" in str(error):
        return f"cannot open {url} (the server ignores modem control); add ?ign_set_control"
    return explain_no_connection(url, error.__context__)


def available_ports() -> list[tuple[str, str]]:
    """The devices that can be found, each with what the system says of it."""
    return sorted(system.ports().items())

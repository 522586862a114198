"""The serial back end: a device or a URL, through pyserial."""

import errno
import os
from typing import Any

import serial

from ..errors import CrtError, LineError
from .address import Address, AddressError, parse
from .channel import Channel
from .channel_link import ChannelLink
from .host import system
from .line import Line
from .link import Link
from .relay import READ_SECONDS, RelayedPort
from .sockets import SocketChannel, connect


def open_line(line: Line) -> Link:
    """Open a port. Raises LineError, with the cure, if it is missing, busy or forbidden."""
    address = parse(line.port)
    try:
        channel = _open(address, line)
    except system.PORT_FAULTS as error:
        raise _refusal(line.port, address, error) from None
    except (ValueError, NotImplementedError):
        raise CrtError(
            f"cannot use {line}; the port refuses these settings, so try others, such as 9600 8N1"
        ) from None
    if address.scheme == "spy":
        from .spy import SpiedChannel

        channel = SpiedChannel(channel, address.options)
    return ChannelLink(line.port, channel, line)


def _open(address: Address, line: Line) -> Channel:
    if address.scheme == "socket":
        return SocketChannel(connect(address.host, address.number))
    # Every option is set here: pyserial's setters reconfigure the port.
    settings: dict[str, Any] = {
        "baudrate": line.baud,
        "bytesize": line.data_bits,
        "parity": line.parity,
        "stopbits": line.stop_bits,
        # We obey XOFF ourselves, but from across a network that would come too late.
        "xonxoff": line.flow == "xonxoff" and address.scheme == "rfc2217",
        "rtscts": line.flow == "rtscts",
        "exclusive": True,
        "timeout": READ_SECONDS,
    }
    if address.scheme == "hwgrep":
        return system.open_device(_matching_device(line.port), settings)
    if address.device:
        return system.open_device(system.device_name(address.device), settings)
    return RelayedPort(serial.serial_for_url(line.port, **settings))


def _matching_device(url: str) -> str:
    try:
        return str(serial.serial_for_url("hwgrep" + url[len("hwgrep") :], do_not_open=True).port)
    # Under Wine, pyserial's list of ports lacks a function that it needs.
    except (serial.SerialException, AttributeError):
        raise FileNotFoundError(errno.ENOENT, "no match") from None


def check_port(port: str) -> None:
    """Raise the error that opening a device would. A URL's server need not be up yet."""
    if parse(port).scheme in ("", "alt", "hwgrep", "spy"):
        open_line(Line(port)).close()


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
    inner = error.__context__ if isinstance(error, serial.SerialException) else error
    cause = getattr(inner, "strerror", None) or "no answer"
    return f"cannot open {url} ({cause}); check the address and that the server is running"


def available_ports() -> list[tuple[str, str]]:
    """The devices that can be found, each with what the system says of it."""
    return sorted(system.ports().items())

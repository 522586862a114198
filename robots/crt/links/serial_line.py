"""The serial back end: a device or a URL, through pyserial."""

import contextlib
import errno
import os
import socket
import termios
import threading
import time
from collections.abc import Callable
from pathlib import Path

import serial

from ..errors import CrtError, LineError
from .line import Line
from .link import DescriptorLink, Link

_FAULTS = (OSError, termios.error)  # SerialException is an OSError
_RETRY_SECONDS = 0.5


def open_line(line: Line) -> Link:
    """Open a port. Raises LineError, with the cure, if it is missing, busy or forbidden."""
    with contextlib.ExitStack() as cleanup:
        try:
            if "://" not in line.port:
                _keep_modes(line.port, cleanup)
            # Every option is set here: pyserial's setters reconfigure the port.
            port = serial.serial_for_url(
                line.port,
                baudrate=line.baud,
                bytesize=line.data_bits,
                parity=line.parity,
                stopbits=line.stop_bits,
                # We obey XOFF ourselves, but from across a network that would come too late.
                xonxoff=line.flow == "xonxoff" and line.port.lower().startswith("rfc2217://"),
                rtscts=line.flow == "rtscts",
                exclusive=True,
                timeout=_RETRY_SECONDS,
            )
            cleanup.callback(port.close)
            kind = _DirectLink if _has_descriptor(port) else _RelayedLink
            return kind(line, port, cleanup)
        except _FAULTS as error:
            raise LineError(_explain(line.port, error)) from None
        except (ValueError, TypeError, KeyError, NotImplementedError) as error:
            raise CrtError(
                f"cannot use {line} ({error}); name a device, socket://HOST:PORT "
                "or rfc2217://HOST:PORT, with settings that it supports"
            ) from None


def check_port(port: str) -> None:
    """Raise the error that opening a device would. A URL's server need not be up yet."""
    if "://" not in port:
        open_line(Line(port)).close()
        return
    try:
        serial.serial_for_url(port, do_not_open=True)
    except (ValueError, OSError) as error:
        raise CrtError(f"cannot use {port} ({error}); try socket:// or rfc2217://") from None


def _keep_modes(device: str, cleanup: contextlib.ExitStack) -> None:
    """Arrange to put the device's modes back, which pyserial does not."""
    descriptor = os.open(device, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    cleanup.callback(os.close, descriptor)
    if _has_getty(device):
        raise OSError(errno.EBUSY, "busy")
    modes = termios.tcgetattr(descriptor)

    def restore() -> None:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(descriptor, termios.TCSANOW, modes)

    cleanup.callback(restore)


def _has_getty(device: str) -> bool:
    """A getty takes no lock, so look for it where the system lists its processes."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if b"getty" in (process / "comm").read_bytes():
                target = os.path.realpath(device)
                words = os.fsdecode((process / "cmdline").read_bytes()).split("\0")
                if {target, target.removeprefix("/dev/")} & set(words):
                    return True
                if os.readlink(process / "fd" / "0") == target:
                    return True
    return False


def _explain(port: str, error: Exception) -> str:
    code = error.args[0] if error.args else None
    if code == errno.ENOENT:
        names = ", ".join(device for device, _ in available_ports()[:6]) or "none"
        return f"there is no port {port}; is the adapter plugged in? Ports found: {names}"
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"no permission to open {port}; join the dialout group "
            "(sudo usermod -aG dialout $USER) and log in again"
        )
    if code in (errno.EBUSY, errno.EAGAIN):
        unit = f"serial-getty@{os.path.basename(port)}"
        return f"{port} is busy; close the program using it, or its getty: systemctl stop {unit}"
    if code in (errno.ENOTTY, errno.EISDIR):
        return f"{port} is not a serial port; name a device such as /dev/ttyUSB0"
    cause = getattr(error.__context__, "strerror", None) or error
    if "://" in port:
        return f"cannot open {port} ({cause}); check the address and that the server is running"
    return f"cannot open {port} ({cause}); check the adapter and the line settings"


def available_ports() -> list[tuple[str, str]]:
    """The devices that pyserial finds, each with what it says of it."""
    from serial.tools.list_ports import comports

    return sorted((port.device, port.description) for port in comports())


def _has_descriptor(port: serial.SerialBase) -> bool:
    try:
        return port.fileno() >= 0
    except OSError:
        return False


class _DirectLink(DescriptorLink):
    """A device or a socket. pyserial's own write() would spin under XOFF."""

    def __init__(self, line: Line, port: serial.SerialBase, cleanup: contextlib.ExitStack) -> None:
        descriptor = port.fileno()
        super().__init__(line.port, descriptor, descriptor, line)
        if not os.isatty(descriptor):
            with socket.socket(fileno=os.dup(descriptor)) as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        self.drain()
        with contextlib.suppress(*_FAULTS):
            self._cleanup.close()


class _RelayedLink(DescriptorLink):
    """A port with no descriptor, such as rfc2217://. A thread relays its input to a pipe."""

    def __init__(self, line: Line, port: serial.SerialBase, cleanup: contextlib.ExitStack) -> None:
        reader, relay = os.pipe()
        super().__init__(line.port, reader, reader, line)
        self._port = port
        cleanup.callback(os.close, reader)
        self._cleanup = cleanup.pop_all()
        threading.Thread(target=self._relay, args=(relay,), daemon=True).start()

    def _relay(self, pipe: int) -> None:
        # Closing the port under a read makes pyserial raise almost anything.
        with contextlib.suppress(Exception):
            while self._port.is_open:
                os.write(pipe, self._port.read(1))
        os.close(pipe)

    def held(self) -> bool:
        return False

    def send(self, data: bytes) -> int:
        try:
            self._port.write(data)
        except _FAULTS as error:
            raise self.lost(error) from None
        return len(data)

    def close(self) -> None:
        with contextlib.suppress(*_FAULTS):
            self._cleanup.close()


class ReconnectingLink(Link):
    """A port that is waited for when it is missing or lost, and redrawn when it is back."""

    def __init__(self, line: Line, report: Callable[[str], None]) -> None:
        super().__init__(line)
        self._settings = line
        self._report = report
        self._link: Link | None = None
        self._connect()

    def _connect(self, reported: bool = False) -> None:
        while self._link is None:
            try:
                self._link = open_line(self._settings)
            except LineError as error:
                if not reported:
                    self._report(f"{error}. Waiting for it; Ctrl-C stops.")
                    reported = True
                time.sleep(_RETRY_SECONDS)
        if reported:
            self._report(f"Connected to {self._settings.port}.")
            self.alerts.append("redraw")

    def receive(self, timeout: float | None, until_writable: bool = False) -> bytes:
        try:
            return self._link.receive(timeout, until_writable) if self._link else b""
        except LineError as error:
            self.close()
            self._report(f"{error}. Waiting for it; Ctrl-C stops.")
            time.sleep(_RETRY_SECONDS)
            self._connect(reported=True)
            return b""

    def send(self, data: bytes) -> int:
        # A failure shows again in receive(), and the redraw makes up for what is lost here.
        with contextlib.suppress(LineError):
            if self._link:
                return self._link.send(data)
        return len(data)

    def held(self) -> bool:
        return self._link is not None and self._link.held()

    def hung_up(self, cause: str) -> None:
        # The port stays open: with DTR down, a modem would not answer the next call.
        self._report(f"lost {self._settings.port} ({cause}). Waiting for a call; Ctrl-C stops.")

    def restart(self) -> None:
        if self._link:
            self._link.restart()

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()

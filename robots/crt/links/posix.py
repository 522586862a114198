"""The system-specific code for Linux, macOS and the BSDs. windows.py defines the same names."""

import sys

assert sys.platform != "win32"

import contextlib
import errno
import fcntl
import locale
import os
import re
import select
import signal
import stat
import struct
import termios
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from .channel import Channel
from .line import Line

if TYPE_CHECKING:
    import serial

FATAL_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
# These end a process by default, but a program may install its own handlers for them.
SPARE_SIGNALS = (signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGXCPU)
HANG_UP_SIGNALS = (signal.SIGHUP,)
PORT_FAULTS = (OSError, termios.error)
HAS_PTYS = True  # whether pty_process.py can be used
ASSUMED_TERM = ""  # what a console is when $TERM is not set
STREAM_ENCODING = None  # of redirected output; None leaves it to the locale
TERMINFO_ADVICE = "install ncurses-bin (or ncurses)"
PARITIES = "NEOMS" if sys.platform == "linux" else "NEO"
KERMIT_PACKAGE = "c-kermit from Homebrew" if sys.platform == "darwin" else "ckermit"
BUSY_ADVICE = "close the program using it"
if sys.platform == "linux":
    EXAMPLE_PORT = "/dev/ttyUSB0"
    PERMISSION_ADVICE = "join the dialout group (sudo usermod -aG dialout $USER) and log in again"
    BUSY_ADVICE += ", or its getty: systemctl stop serial-getty@{name}"
elif sys.platform == "darwin":
    EXAMPLE_PORT = "/dev/cu.usbserial"
    PERMISSION_ADVICE = "see who owns it with ls -l"
else:  # These are the call-out devices in each BSD's ucom(4).
    EXAMPLE_PORT = "/dev/dtyU0" if sys.platform.startswith("netbsd") else "/dev/cuaU0"
    PERMISSION_ADVICE = "join its group, usually dialer, and log in again"

# FreeBSD's ttyu0, and the other BSDs' tty00, are serial ports.
_PTY = re.compile(r"/dev/(pts/\d+|ttys\d+|tty[p-tv-z][0-9a-f])")
_NOT_A_LINE = re.compile(rf"{_PTY.pattern}|/dev/(tty(0|[1-9]\d*)?|console)")
_NOT_ON_A_PTY = ("bytesize", "parity")  # A pty carries whole bytes, and keeps neither setting.
_RATE_TOLERANCE = 0.03  # A driver may report the nearest rate that its clock can make.
_TCGETS2, _TERMIOS2 = 0x802C542A, struct.Struct("40xI")  # Linux's call, and the output rate in it
_BREAK_SECONDS = 0.8  # A break itself lasts 0.25 to 0.5 s.
_CLOSE_SECONDS = 0.2
_RATES = (50, 75, 110, 150, 300, 600, 1200, 1800, 2400, 4800, 9600, 19200, 38400, 57600, 115200)
_CMSPAR = 0o10000000000  # Linux's flag for mark and space parity, as in pyserial's serialposix.py
_COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")
_PTY_RATE = 38400  # what a pseudo-terminal claims when nobody has set a rate
_ALERTS = {signal.SIGWINCH: "redraw", signal.SIGCONT: "redraw", signal.SIGTSTP: "suspend"}


def clock() -> float:
    """Seconds, fine enough to pace a line by."""
    return time.monotonic()


def is_terminal(descriptor: int) -> bool:
    return os.isatty(descriptor)


def wait(
    readers: list[int], writers: list[int], timeout: float | None
) -> tuple[list[int], list[int]]:
    """The readers and the writers that are ready. It uses select: macOS cannot poll a device."""
    return select.select(readers, writers, [], timeout)[:2]


@contextlib.contextmanager
def ctrl_c_ignored() -> Iterator[None]:
    """A process started within this ignores Ctrl-C from its first moment."""
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            restore.callback(signal.signal, signal.SIGINT, handler)
        yield


def lower_priority() -> None:
    """Lower this process's scheduling priority."""
    os.nice(10)


def is_broken_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError)


def quote(word: str) -> str:
    """A word as the user would type it in a command."""
    import shlex

    return shlex.quote(word)


def is_reserved(file_name: str) -> bool:
    """Whether the name stands for a device in every folder."""
    return False


def open_to_append(path: Path, *, new: bool) -> int:
    """A descriptor for appending in binary mode. The file can be renamed while it is open."""
    creating = os.O_CREAT | os.O_EXCL if new else 0
    return os.open(path, os.O_WRONLY | os.O_APPEND | creating, 0o666)


def try_lock(descriptor: int, *, exclusive: bool) -> bool:
    """Lock a file until it is closed, if that needs no wait. Others can still read it."""
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def unlock(descriptor: int) -> None:
    fcntl.flock(descriptor, fcntl.LOCK_UN)


def set_permissions(descriptor: int, mode: int) -> None:
    with contextlib.suppress(PermissionError):  # FAT has no permissions.
        os.fchmod(descriptor, mode)


def replace(source: Path, path: Path) -> None:
    """Rename a file over another, which somebody may be reading."""
    source.replace(path)


class _Tty(Channel):
    """A terminal device that is read and written through file descriptors."""

    writer: int
    why_ended = "unplugged, hung up, or read by another program such as getty"

    def __init__(self, reader: int, writer: int, cleanup: contextlib.ExitStack) -> None:
        self.reader, self.writer = reader, writer
        self._cleanup = cleanup
        self._is_pty = _is_pty(writer)

    def read(self) -> bytes:
        return os.read(self.reader, 4096)

    def write(self, data: bytes) -> int:
        return os.write(self.writer, data)

    def queued(self) -> int:
        if self._is_pty:  # macOS would count what the other end has yet to read (xnu's tty.c).
            return 0
        try:
            return int(struct.unpack("i", fcntl.ioctl(self.writer, termios.TIOCOUTQ, bytes(4)))[0])
        except OSError:
            return 0

    def discard(self) -> None:
        with contextlib.suppress(termios.error):
            termios.tcflush(self.writer, termios.TCOFLUSH)

    def close(self) -> None:
        self._cleanup.close()


class _Port(_Tty):
    """A serial port, which can also send a break."""

    def __init__(self, port: "serial.Serial", cleanup: contextlib.ExitStack) -> None:
        super().__init__(port.fileno(), port.fileno(), cleanup)
        self.port = port
        self.ignored_settings = _NOT_ON_A_PTY if self._is_pty else ()

    def actual_line(self, asked: Line) -> Line:
        try:
            modes = termios.tcgetattr(self.writer)
        except termios.error:  # It is unplugged, which the next read reports.
            return asked
        baud, framing, flow = self._rate(modes[5], asked.baud), _framing(modes[2]), asked.flow
        if abs(baud - asked.baud) <= _RATE_TOLERANCE * asked.baud:
            baud = asked.baud
        if self._is_pty:
            framing = asked.framing
        elif asked.parity in "MS" and modes[2] & _CMSPAR:
            framing = framing.replace("O", "M").replace("E", "S")
        if flow == "rtscts" and not modes[2] & termios.CRTSCTS:
            flow = "none"
        return Line(asked.port, baud, framing, flow)

    def _rate(self, code: int, asked: int) -> int:
        """The rate in force, given termios's code for it; `asked` if it cannot be read."""
        if sys.platform == "linux":
            with contextlib.suppress(OSError):  # A few processors have another number for the call.
                reply = fcntl.ioctl(self.writer, _TCGETS2, bytes(_TERMIOS2.size))
                return int(_TERMIOS2.unpack(reply)[0]) or asked
        elif sys.platform != "darwin":
            return code or asked  # A BSD's code is the rate itself.
        if not hasattr(termios, f"B{asked}"):  # It was set outside termios, as by IOSSIOSPEED.
            return asked
        names = (name for name in dir(termios) if re.fullmatch(r"B[1-9]\d+", name))
        return {getattr(termios, name): int(name[1:]) for name in names}.get(code, asked)

    def modem_line(self, name: str) -> bool | None:
        try:
            (bits,) = struct.unpack("i", fcntl.ioctl(self.writer, termios.TIOCMGET, bytes(4)))
        except OSError:
            return None
        return bool(bits & getattr(termios, f"TIOCM_{name.upper()}"))

    def send_break(self) -> bool:
        try:
            with _interrupted_after(_BREAK_SECONDS):  # The kernel first waits for output to drain.
                termios.tcsendbreak(self.writer, 0)
        except termios.error as error:
            if error.args[0] == errno.EINTR:
                raise TimeoutError from None
            return False
        return True


def _is_pty(descriptor: int) -> bool:
    try:
        return bool(_PTY.fullmatch(os.ttyname(descriptor)))
    except OSError:
        return False


@contextlib.contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    """A system call of the main thread that still blocks by then fails with EINTR."""
    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            number = signal.SIGURG  # It is ignored by default, so one that comes late is harmless.
            undo.callback(signal.signal, number, signal.signal(number, lambda *_: None))
            timer = threading.Timer(seconds, signal.pthread_kill, (threading.get_ident(), number))
            timer.start()
            undo.callback(timer.cancel)
        yield


def _close_last(descriptor: int) -> None:
    """Close a port's last descriptor, without waiting for output that is stalled.

    Linux's last close waits up to 30 s for that (`tty_port_close_start`). It also does so as a
    process exits, which holds up the shell. So a child closes last, and a signal ends its wait.
    """
    import subprocess

    try:
        child = subprocess.Popen(
            ["/bin/sh", "-c", "read _; exec >&-"],
            stdin=subprocess.PIPE,
            stdout=descriptor,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # A second Ctrl-C must not end it before we have closed.
        )
    except OSError:
        return
    finally:
        os.close(descriptor)
    try:
        child.communicate(timeout=_CLOSE_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        threading.Thread(target=child.wait, daemon=True).start()


def ports() -> dict[str, str]:
    from serial.tools.list_ports import comports

    return {port.device: port.description for port in comports()}


def device_name(typed: str) -> str:
    """The standard spelling of a port's name. Only Windows has several."""
    return typed


def open_device(device: str, settings: dict[str, Any], modem: dict[str, bool]) -> Channel:
    """Open a port with pyserial, but use its descriptor, since pyserial's write busy-waits."""
    import serial

    from .uucp import port_lock

    with contextlib.ExitStack() as cleanup:
        if stat.S_ISCHR(os.stat(device).st_mode):
            cleanup.enter_context(port_lock(device))  # first, since opening raises DTR
        # pyserial does not restore the port's modes, so we keep a second descriptor to do that.
        descriptor = os.open(device, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        cleanup.callback(_close_last, descriptor)
        if not os.isatty(descriptor):
            raise OSError(errno.ENOTTY, "not a terminal")
        if _has_getty(device):
            raise OSError(errno.EBUSY, "busy")
        modes = termios.tcgetattr(descriptor)

        @cleanup.callback
        def restore() -> None:
            with contextlib.suppress(termios.error):
                termios.tcsetattr(descriptor, termios.TCSANOW, modes)

        # pyserial keeps an inherited BRKINT, under which a break discards input and output.
        termios.tcsetattr(descriptor, termios.TCSANOW, [modes[0] & ~termios.BRKINT, *modes[1:]])
        if _is_pty(descriptor):
            settings = {name: settings[name] for name in settings if name not in _NOT_ON_A_PTY}
        port = serial.Serial(**settings)
        for name, value in {"port": device, **modem}.items():
            setattr(port, name, value)
        port.open()
        cleanup.callback(port.close)
        return _Port(port, cleanup.pop_all())


def _has_getty(device: str) -> bool:
    """Whether a getty uses the device. It takes no lock, so this looks in /proc, if that exists."""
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


class Console(_Tty):
    """The terminal on standard input and output, with echo and translation off until closed."""

    def __init__(self) -> None:
        import blessed

        # With styling off, blessed sends no queries.
        self._blessed = blessed.Terminal(force_styling=None)
        name = os.ttyname(1)
        self.on_a_line = not _NOT_A_LINE.fullmatch(name)
        self.line = _reported_line(self.on_a_line)
        self.utf8 = _locale_is_utf8()
        try:
            # Open the terminal again, since O_NONBLOCK on descriptor 1 would affect the shell too.
            writer = os.open(name, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
        except OSError:
            writer = os.dup(1)
        super().__init__(0, writer, contextlib.ExitStack())
        self._cleanup.callback(os.close, writer)
        if threading.current_thread() is threading.main_thread():
            self._catch_signals()
        self._modes = contextlib.ExitStack()
        self._cleanup.callback(self._restore_modes)
        self._modes.enter_context(self._blessed.cbreak())
        self._set_modes()

    def _catch_signals(self) -> None:
        self.waker, wake_writer = os.pipe()
        for end in (self.waker, wake_writer):
            os.set_blocking(end, False)
            self._cleanup.callback(os.close, end)

        def alert(number: int, _: FrameType | None) -> None:
            with contextlib.suppress(BlockingIOError):
                os.write(wake_writer, bytes([number]))

        for number in _ALERTS:
            self._cleanup.callback(signal.signal, number, signal.signal(number, alert))

    def alerts(self) -> list[str]:
        numbers = b""
        if self.waker is not None:
            with contextlib.suppress(BlockingIOError):
                numbers = os.read(self.waker, 4096)
        if signal.SIGCONT in numbers:  # The shell may have changed the modes while we were stopped.
            with contextlib.suppress(termios.error):
                self._set_modes()
            return ["redraw"]
        return [alert for number, alert in _ALERTS.items() if number in numbers]

    def _set_modes(self) -> None:
        modes = termios.tcgetattr(0)
        # Only the decoder can tell parity from UTF-8 and telnet, so it gets every byte as it came.
        # A break is no key, and under an inherited BRKINT it would end the program.
        modes[0] = termios.IGNBRK
        # An address byte may equal a line feed, and an arrow key may send ^Z or ^V.
        modes[1] &= ~termios.OPOST
        modes[3] &= ~(termios.ISIG | termios.IEXTEN | termios.ICANON | termios.ECHO)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        termios.tcsetattr(0, termios.TCSANOW, modes)

    def _restore_modes(self) -> None:
        with contextlib.suppress(termios.error):  # After a hang-up there is nothing to restore.
            self._modes.close()

    def size(self) -> tuple[int, int]:
        return self._blessed.height, self._blessed.width

    def can_suspend(self) -> bool:
        try:
            return self.waker is not None and os.tcgetpgrp(0) == os.getpgrp()
        except OSError:
            return False

    def suspend(self) -> None:
        self._restore_modes()
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
        self._modes.enter_context(self._blessed.cbreak())
        self._set_modes()
        self.alerts()  # The caller redraws anyway.


def _reported_line(on_a_line: bool) -> Line | None:
    """The console's rate and framing from termios, or None if the rate means nothing."""
    modes = termios.tcgetattr(1)
    baud = next((rate for rate in _RATES if getattr(termios, f"B{rate}") == modes[5]), None)
    if baud is None or (baud >= _PTY_RATE and not on_a_line):
        return None
    line = Line("the terminal", baud, _framing(modes[2]))
    # IXON is on at every login, so only its being off says anything about the terminal.
    return line if modes[0] & termios.IXON else Line(line.port, baud, line.framing, "none")


def _framing(flags: int) -> str:
    """The framing that termios's control flags give, as in 8N1."""
    bits = 7 if flags & termios.CSIZE == termios.CS7 else 8
    parity = "N" if not flags & termios.PARENB else "O" if flags & termios.PARODD else "E"
    stops = 2 if flags & termios.CSTOPB else 1
    return f"{bits}{parity}{stops}"


def _locale_is_utf8() -> bool:
    return locale.getencoding().upper().replace("-", "") == "UTF8" and not _is_locale_coerced()


def _is_locale_coerced() -> bool:
    """Whether Python found the C locale, and set LC_CTYPE to a UTF-8 one by itself (PEP 538).

    That says nothing about the terminal, whereas the same value from the user does.
    """
    if os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE") not in _COERCED_LOCALES:
        return False
    if sys.version_info < (3, 15):
        return bool(sys.flags.utf8_mode)  # The C locale also turns this on (PEP 540).
    # From 3.15 UTF-8 mode is on by default (PEP 686), and only the C API can tell.
    import ctypes

    ctypes.pythonapi.PyConfig_Get.restype = ctypes.py_object
    return bool(ctypes.pythonapi.PyConfig_Get(b"coerce_c_locale"))

"""The system-specific code for Windows. posix.py defines the same names, and documents them."""

import sys

assert sys.platform == "win32"

import _winapi
import codecs
import contextlib
import ctypes
import errno
import functools
import msvcrt
import os
import re
import select
import signal
import struct
import threading
import time
import winreg
from collections.abc import Iterator
from ctypes import wintypes
from pathlib import Path
from typing import Any

from ..errors import CrtError
from .channel import Channel
from .line import Line
from .relay import READ_SECONDS, Mailbox, Relay, RelayedPort

FATAL_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
SPARE_SIGNALS: tuple[int, ...] = ()
HANG_UP_SIGNALS: tuple[int, ...] = ()
PORT_FAULTS = (OSError,)
HAS_PTYS = False
ASSUMED_TERM = "xterm-256color"
STREAM_ENCODING = "utf-8"
PARITIES = "NEOMS"
KERMIT_PACKAGE = "ckermit"
EXAMPLE_PORT = "COM3"
PERMISSION_ADVICE = BUSY_ADVICE = "close the program using it"
TERMINFO_ADVICE = "Windows has none, so use a bundled terminal or a file imported on another system"

# The flags and layouts of the console API, as in learn.microsoft.com/windows/console.
_WINDOW_INPUT, _INSERT_MODE, _EXTENDED_FLAGS, _VT_INPUT = 0x8, 0x20, 0x80, 0x200
_PROCESSED_OUTPUT, _WRAP, _VT_OUTPUT, _NO_AUTO_RETURN = 0x1, 0x2, 0x4, 0x8
_INPUT_RECORD = struct.Struct("<H2xiHHH2sI")  # kind, down, repeats, key, scan code, text, shifts
_BUFFER_INFO = struct.Struct("<10x4h4x")  # the window's left, top, right and bottom
_KEY_EVENT = 1
# The arrows by virtual-key code. Wine's console accepts the VT input flag but sends no sequences.
_ARROWS = {0x25: b"\x1b[D", 0x26: b"\x1b[A", 0x27: b"\x1b[C", 0x28: b"\x1b[B"}

_SHARE_ALL, _CREATE_NEW = 0x7, 1
_LOCK_AT_ONCE, _LOCK_EXCLUSIVE, _LOCK_VIOLATION = 0x1, 0x2, 33
# Locked bytes cannot be read, so the lock is on one that lies far past any file's end.
_LOCKED_PLACE = struct.pack("PPIIP", 0, 0, 0, 1 << 16, 0)  # an OVERLAPPED
_TIMEOUT = 1460
_THIS_PROCESS, _BELOW_NORMAL = -1, 0x4000
_PORTS_KEY = r"HARDWARE\DEVICEMAP\SERIALCOMM"
_REPLACE_SECONDS = 2
_SIGNAL_SECONDS = 0.1

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)


def _call(name: str, handle: int, *arguments: object) -> None:
    """Call a kernel32 function whose first argument is a handle. Raises OSError if it fails."""
    if not getattr(_kernel, name)(wintypes.HANDLE(handle), *arguments):
        raise ctypes.WinError(ctypes.get_last_error())


def _console_mode(handle: int) -> int:
    mode = wintypes.DWORD()
    _call("GetConsoleMode", handle, ctypes.byref(mode))
    return mode.value


def is_terminal(descriptor: int) -> bool:
    try:  # isatty would pass NUL and COM1.
        _console_mode(msvcrt.get_osfhandle(descriptor))
    except OSError:
        return False
    return True


def clock() -> float:
    return time.perf_counter()  # Before Python 3.13, monotonic() goes in steps of 16 ms here.


@functools.cache
def _raise_timer_resolution() -> None:
    """Waits otherwise come in steps of 16 ms, which would leave a paced line idle."""
    ctypes.WinDLL("winmm").timeBeginPeriod(1)


def wait(
    readers: list[int], writers: list[int], timeout: float | None
) -> tuple[list[int], list[int]]:
    _raise_timer_resolution()
    deadline = time.perf_counter() + (float("inf") if timeout is None else timeout)
    while True:
        # Ctrl-C does not interrupt select here, and is noticed only between calls.
        left = max(0, deadline - time.perf_counter())
        if not readers and not writers:
            time.sleep(min(left, _SIGNAL_SECONDS))
        elif any(ready := select.select(readers, writers, [], min(left, _SIGNAL_SECONDS))[:2]):
            return ready
        if left <= _SIGNAL_SECONDS:
            return [], []


@contextlib.contextmanager
def ctrl_c_ignored() -> Iterator[None]:
    _kernel.SetConsoleCtrlHandler(None, True)
    try:
        yield
    finally:
        _kernel.SetConsoleCtrlHandler(None, False)


def lower_priority() -> None:
    _call("SetPriorityClass", _THIS_PROCESS, _BELOW_NORMAL)


def is_broken_pipe(error: OSError) -> bool:
    return error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None


def quote(word: str) -> str:
    return word if re.fullmatch(r"[\w:./\\-]+", word) else f'"{word}"'


def is_reserved(file_name: str) -> bool:
    return bool(re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", file_name, re.IGNORECASE))


def open_to_append(path: Path, *, new: bool) -> int:
    how = _CREATE_NEW if new else _winapi.OPEN_EXISTING
    try:
        handle = _winapi.CreateFile(str(path), _winapi.GENERIC_WRITE, _SHARE_ALL, 0, how, 0, 0)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    return msvcrt.open_osfhandle(handle, os.O_APPEND | os.O_NOINHERIT)


def try_lock(descriptor: int, *, exclusive: bool) -> bool:
    flags = _LOCK_AT_ONCE | (_LOCK_EXCLUSIVE if exclusive else 0)
    place = ctypes.create_string_buffer(_LOCKED_PLACE)
    try:
        _call("LockFileEx", msvcrt.get_osfhandle(descriptor), flags, 0, 1, 0, place)
    except OSError as error:
        if error.winerror != _LOCK_VIOLATION:
            raise
        return False
    return True


def unlock(descriptor: int) -> None:
    place = ctypes.create_string_buffer(_LOCKED_PLACE)
    _call("UnlockFileEx", msvcrt.get_osfhandle(descriptor), 0, 1, 0, place)


def set_permissions(descriptor: int, mode: int) -> None:
    """A new file takes its folder's permissions here."""


def replace(source: Path, path: Path) -> None:
    give_up = time.monotonic() + _REPLACE_SECONDS
    while time.monotonic() < give_up:
        with contextlib.suppress(PermissionError):  # Another process has the file open.
            return os.replace(source, path)
        time.sleep(0.01)
    return os.replace(source, path)


def ports() -> dict[str, str]:
    found = {}
    with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _PORTS_KEY) as key:
        for index in range(winreg.QueryInfoKey(key)[1]):
            found[str(winreg.EnumValue(key, index)[1])] = "n/a"
    with contextlib.suppress(AttributeError):  # Wine lacks a call that pyserial's list needs.
        from serial.tools.list_ports import comports

        found |= {port.device: port.description for port in comports()}
    return found


def device_name(typed: str) -> str:
    port = re.fullmatch(r"(?:[\\/]{2}\.[\\/])?(COM\d+):?", typed, re.IGNORECASE)
    return port[1].upper() if port else typed


def _restoring_serial_class() -> Any:
    """A subclass of pyserial's port. No other function may use pyserial's private names.

    pyserial has no public way to read the settings that a port had before it was opened.
    tests/crt/links/test_pyserial.py fails if a release changes what this relies on.
    """
    import serial

    class RestoringSerial(serial.Serial):
        """A COM port that gets its earlier settings back when it is closed."""

        _port_handle: int
        earlier_state: Any = None

        def _reconfigure_port(self) -> None:
            state = ctypes.create_string_buffer(struct.pack("<I24x", 28))  # a DCB, size first
            if not _kernel.GetCommState(wintypes.HANDLE(self._port_handle), state):
                raise OSError(errno.ENOTTY, "not a port")
            self.earlier_state = self.earlier_state or state  # Each later change comes here too.
            try:
                super()._reconfigure_port()  # type: ignore[misc]
            except serial.SerialException:
                raise ValueError("settings refused") from None

        def read(self, size: int = 1) -> bytes:
            try:
                return super().read(size)
            except serial.SerialException as error:
                if f"{_TIMEOUT})" not in str(error):  # Wine takes a read's timeout for an error.
                    raise
                return b""

        def close(self) -> None:
            if self.is_open:
                _kernel.SetCommState(wintypes.HANDLE(self._port_handle), self.earlier_state)
            super().close()

    return RestoringSerial


def open_device(device: str, settings: dict[str, Any], modem: dict[str, bool]) -> Channel:
    import serial

    port = _restoring_serial_class()(**settings)
    for name, value in {"port": device, **modem}.items():
        setattr(port, name, value)
    try:
        port.open()
    except serial.SerialException as error:
        # pyserial keeps the cause only as text. A port in use is one to which access is denied.
        if "PermissionError" in str(error):
            raise OSError(errno.ENOTTY if os.path.isdir(device) else errno.EBUSY, "") from None
        raise OSError(errno.ENOENT if "FileNotFound" in str(error) else errno.EIO, "") from None
    return RelayedPort(port, cancel_write=port.cancel_write)


class Console(Channel):
    """The Windows console in virtual-terminal mode.

    It is read and written as UTF-8, which is converted to UTF-16 whatever the code page.
    """

    on_a_line = False
    line: Line | None = None
    utf8 = True

    def __init__(self) -> None:
        self._input, self._output = msvcrt.get_osfhandle(0), msvcrt.get_osfhandle(1)
        self._typed = codecs.getincrementaldecoder("utf-16-le")("replace")
        self._written = codecs.getincrementaldecoder("utf-8")("replace")
        with contextlib.ExitStack() as cleanup:
            found = {handle: _console_mode(handle) for handle in (self._input, self._output)}
            for handle, mode in found.items():
                cleanup.callback(_call, "SetConsoleMode", handle, mode)
            # Quick Edit would take the clicks. It is left on if its old state cannot be read.
            kept = found[self._input] & (_EXTENDED_FLAGS | _INSERT_MODE)
            output_mode = _PROCESSED_OUTPUT | _WRAP | _VT_OUTPUT | _NO_AUTO_RETURN
            try:
                _call("SetConsoleMode", self._input, kept | _WINDOW_INPUT | _VT_INPUT)
                _call("SetConsoleMode", self._output, output_mode)
            except OSError:
                raise CrtError(
                    "this console has no virtual-terminal mode; use Windows Terminal, "
                    "or clear 'Use legacy console' in its properties"
                ) from None
            self._size, self._closing = self.size(), threading.Event()
            self._resizes = cleanup.enter_context(contextlib.closing(Mailbox()))
            self._keys = cleanup.enter_context(contextlib.closing(Relay(self._read_events)))
            cleanup.callback(self._closing.set)  # Later keys stay in the buffer, for a prompt.
            self.reader, self.waker = self._keys.descriptor, self._resizes.descriptor
            self._cleanup = cleanup.pop_all()

    def _read_events(self) -> bytes:
        waited = _winapi.WaitForSingleObject(self._input, round(READ_SECONDS * 1000))
        # Poll the size: the resize event is for the buffer, which need not change with the window.
        if (size := self.size()) != self._size:
            self._size = size
            self._resizes.put(b"!")
        if waited == _winapi.WAIT_TIMEOUT or self._closing.is_set():
            return b""
        records, count = ctypes.create_string_buffer(256 * _INPUT_RECORD.size), wintypes.DWORD()
        _call("ReadConsoleInputW", self._input, records, 256, ctypes.byref(count))
        data = b""
        for record in _INPUT_RECORD.iter_unpack(records.raw[: count.value * _INPUT_RECORD.size]):
            kind, down, repeats, key, _, text, _ = record
            if kind == _KEY_EVENT and down:
                typed = self._typed.decode(text).encode() if any(text) else _ARROWS.get(key, b"")
                data += typed * max(repeats, 1)
        return data

    def read(self) -> bytes:
        return self._keys.take()

    def write(self, data: bytes) -> int:
        text = self._written.decode(data.replace(b"\0", b"")).encode("utf-16-le")
        while text:
            count = wintypes.DWORD()
            _call("WriteConsoleW", self._output, text, len(text) // 2, ctypes.byref(count), None)
            text = text[2 * count.value :]
        return len(data)

    def alerts(self) -> list[str]:
        return ["redraw"] if self._resizes.take() else []

    def size(self) -> tuple[int, int]:
        info = ctypes.create_string_buffer(_BUFFER_INFO.size)
        if not _kernel.GetConsoleScreenBufferInfo(wintypes.HANDLE(self._output), info):
            return 0, 0
        left, top, right, bottom = _BUFFER_INFO.unpack(info.raw)
        return bottom - top + 1, right - left + 1

    def can_suspend(self) -> bool:
        return False

    def suspend(self) -> None:
        """Windows has no job control."""

    def close(self) -> None:
        self._cleanup.close()

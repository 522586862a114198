"""A command on a pseudo-terminal of its own. Import this only where `system.HAS_PTYS`."""

import sys

assert sys.platform != "win32"

import contextlib
import os
import select
import signal
import socket
import subprocess
import termios
import threading
import time
from functools import partial

from .channel import Channel

_IUTF8 = getattr(termios, "IUTF8", 0x4000 if sys.platform in ("linux", "darwin") else 0)
_HANG_UP_SECONDS = 0.5
_HELD_BYTES = 32  # Linux raises this to its least, which holds six small writes.


def _prepare_child(terminal: int, output: int) -> None:
    """Start as a login does. Ignored and blocked signals would survive the exec."""
    output = os.dup(output)  # `login_tty` closes the terminal.
    os.login_tty(terminal)
    os.dup2(output, 1)
    os.dup2(output, 2)
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


class PtyProcess(Channel):
    """A process on its own pty. `waker` becomes readable when it exits; closing hangs up on it."""

    writer: int

    def __init__(
        self,
        argv: list[str],
        environment: dict[str, str],
        size: tuple[int, int],
        erase: bytes,
        baud: int | None,
        raw: bool,
        hold: bool,
    ) -> None:
        """With `hold`, stdout and stderr are a socket, which blocks after a few unread writes.

        A pty takes 20 KB first, and even under `tcflow` a writer gets 3 KB in before it stops.
        """
        if signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # or the exit status would be lost
        with contextlib.ExitStack() as cleanup:
            # Our copy of the slave stays open, so that no output is lost when the command ends.
            master, self._slave = os.openpty()
            self.waker, exit_pipe = os.pipe()
            for descriptor in (master, self._slave, self.waker):
                cleanup.callback(os.close, descriptor)
            self.reader = self.writer = master
            os.set_blocking(master, False)
            self.output, self._stdout = master, self._slave
            if hold:
                ours, theirs = map(cleanup.enter_context, socket.socketpair())
                ours.setblocking(False)
                theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _HELD_BYTES)
                self.output, self._stdout = ours.fileno(), theirs.fileno()
            self._set_modes(erase)
            self.set_raw(raw)
            self.set_rate(baud)
            self.resize(size)
            try:
                prepare = partial(_prepare_child, self._slave, self._stdout)
                self._process = subprocess.Popen(argv, env=environment, preexec_fn=prepare)
            except OSError:
                os.close(exit_pipe)
                raise
            self._cleanup = cleanup.pop_all()
        self._waiter = threading.Thread(target=self._await_exit, args=(exit_pipe,), daemon=True)
        self._waiter.start()

    def _set_modes(self, erase: bytes) -> None:
        modes = termios.tcgetattr(self._slave)
        # Flow control is handled on the real line, so the command gets ^S and ^Q as keys.
        modes[0] = modes[0] & ~termios.IXON | _IUTF8
        if len(erase) == 1:
            modes[6][termios.VERASE] = erase
        termios.tcsetattr(self._slave, termios.TCSANOW, modes)

    def set_raw(self, raw: bool) -> None:
        """Turn the pty's output processing off, or on again."""
        with contextlib.suppress(termios.error):
            modes = termios.tcgetattr(self._slave)
            modes[1] = modes[1] & ~termios.OPOST if raw else modes[1] | termios.OPOST
            termios.tcsetattr(self._slave, termios.TCSANOW, modes)

    def set_rate(self, baud: int | None) -> None:
        """Change the rate that the command finds in termios, if termios has a code for it."""
        with contextlib.suppress(termios.error):
            modes = termios.tcgetattr(self._slave)
            modes[4] = modes[5] = getattr(termios, f"B{baud}", modes[5])
            termios.tcsetattr(self._slave, termios.TCSANOW, modes)

    def _await_exit(self, exit_pipe: int) -> None:
        self._process.wait()
        os.close(exit_pipe)

    @property
    def has_exited(self) -> bool:
        return self._process.returncode is not None

    def status(self) -> int:
        """As a shell gives it: 128 and its number for a signal."""
        status = self._process.wait()
        return 128 - status if status < 0 else status

    def resize(self, size: tuple[int, int]) -> None:
        termios.tcsetwinsize(self.writer, size)

    @property
    def is_blocking(self) -> bool:
        """Whether its writes block. If they do not, a full pty makes them fail."""
        return os.get_blocking(self._stdout)

    def stop_output(self, stopped: bool) -> None:
        """Make the command's writes to the pty wait, or let them go on."""
        with contextlib.suppress(termios.error):
            termios.tcflow(self._slave, termios.TCOOFF if stopped else termios.TCOON)

    def allow_output_for(self, seconds: float) -> None:
        """Let the command write for some microseconds. A sleep would last far too long."""
        self.stop_output(False)
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            pass
        self.stop_output(True)

    def process_input(self) -> None:
        """Have the pty act now on what was typed. Linux defers that until the slave is polled."""
        select.select([self._slave], [], [], 0)

    def interrupts(self, typed: bytes) -> bool:
        """Whether this key is, in the command's present modes, the one that interrupts it."""
        with contextlib.suppress(termios.error):
            modes = termios.tcgetattr(self._slave)
            return bool(modes[3] & termios.ISIG and typed == modes[6][termios.VINTR])
        return False

    def edits_lines(self) -> bool:
        """Whether the pty is in canonical mode."""
        with contextlib.suppress(termios.error):
            return bool(termios.tcgetattr(self._slave)[3] & termios.ICANON)
        return False

    def obeys_xoff(self) -> bool:
        with contextlib.suppress(termios.error):
            return bool(termios.tcgetattr(self._slave)[0] & termios.IXON)
        return False

    def as_erase(self, typed: bytes) -> bytes:
        """BS or DEL, as the one that erases while the system edits the command's lines."""
        with contextlib.suppress(termios.error):
            modes = termios.tcgetattr(self._slave)
            erase: bytes = modes[6][termios.VERASE]
            is_other = {typed, erase} == {b"\b", b"\x7f"} and typed not in modes[6]
            if is_other and modes[3] & termios.ICANON:
                return erase
        return typed

    def read(self) -> bytes:
        if self.output == self.reader or select.select([self.reader], [], [], 0)[0]:
            return os.read(self.reader, 4096)  # first, as an echo comes before its answer
        data = os.read(self.output, 4096)
        with contextlib.suppress(termios.error):
            flags = termios.tcgetattr(self._slave)[1]
            if flags & termios.OPOST and flags & termios.ONLCR:
                return data.replace(b"\n", b"\r\n")
        return data

    def write(self, data: bytes) -> int:
        return os.write(self.writer, data)

    def close(self) -> None:
        self._cleanup.close()
        self._waiter.join(_HANG_UP_SECONDS)

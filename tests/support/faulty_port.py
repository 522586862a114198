"""Makes a pty behave as a faulty adapter under Linux, by replacing the system calls on it.

To run a command so: python faulty_port.py FAULT PTY SCRIPT [WORD...]
"""

import ctypes
import errno
import fcntl
import os
import runpy
import socket
import struct
import sys
import termios

_TCSETS2 = 0x402C542B


def blocks_on_last_close():
    """A socket whose last close waits 30 s in the kernel, or until a signal, as a stalled port's.

    Returns its descriptor, and the listener, which must stay open.
    """
    listener = socket.create_server(("127.0.0.1", 0))
    stalled = socket.create_connection(listener.getsockname())
    stalled.setblocking(False)
    try:
        while True:
            stalled.send(bytes(65536))
    except BlockingIOError:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 30))
    return stalled.detach(), listener


class Adapter:
    """A pty that is named as a USB adapter. It still keeps no parity, as some drivers do not."""

    def __init__(self, port, replace=setattr):
        self._device, self._replace = os.stat(port).st_rdev, replace
        self.on(os, "ttyname", lambda *_: "/dev/ttyUSB9")

    def on(self, module, name, instead):
        """Calls on this port go to `instead`, whose first argument is the real function."""
        real = getattr(module, name)

        def call(descriptor, *rest):
            if isinstance(descriptor, int) and os.fstat(descriptor).st_rdev == self._device:
                return instead(real, descriptor, *rest)
            return real(descriptor, *rest)

        self._replace(module, name, call)

    def substitute(self, odd_rate=9600):
        """230400 baud becomes 9600, as on a 16550. Rates outside termios's table get `odd_rate`."""

        def set_modes(real, descriptor, when, modes):
            if modes[5] == termios.B230400:
                modes = [*modes[:4], termios.B9600, termios.B9600, modes[6]]
            real(descriptor, when, modes)

        def ioctl(real, descriptor, request, *rest):
            if request == _TCSETS2:
                rest[0][9] = rest[0][10] = odd_rate
            return real(descriptor, request, *rest)

        self.on(termios, "tcsetattr", set_modes)
        self.on(fcntl, "ioctl", ioctl)

    def stall(self):
        """All output stays in the adapter, whence it cannot be flushed. A break and closing wait.

        The pty also gets the output, so that a test can wait for it.
        """
        self._queued = 0

        def write(real, descriptor, data):
            self._queued += (count := real(descriptor, data))
            return count

        def ioctl(real, descriptor, request, *rest):
            if request == termios.TIOCOUTQ:
                return struct.pack("i", self._queued)
            return real(descriptor, request, *rest)

        def send_break(*_):
            ctypes.CDLL(None).pause()
            raise termios.error(errno.EINTR, "Interrupted system call")

        def set_modes(real, descriptor, *rest):
            real(descriptor, *rest)
            if self._queued:  # The old modes are back, so only closing remains.
                stalled, self._listener = blocks_on_last_close()
                os.dup2(stalled, descriptor, inheritable=False)
                os.close(stalled)

        self.on(os, "write", write)
        self.on(fcntl, "ioctl", ioctl)
        self.on(termios, "tcflush", lambda *_: None)
        self.on(termios, "tcsendbreak", send_break)
        self.on(termios, "tcsetattr", set_modes)


if __name__ == "__main__":
    _, fault, port, *sys.argv = sys.argv
    del sys.path[0]
    getattr(Adapter(port), fault)()
    runpy.run_path(sys.argv[0], run_name="__main__")

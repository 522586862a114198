"""Turning the signals that end a program into exceptions, so that cleanup runs."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from types import FrameType

from .host import system


@contextlib.contextmanager
def orderly_exit() -> Iterator[None]:
    """Within this, SIGINT raises KeyboardInterrupt and the others SystemExit, once only."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    leaving = False

    def leave(number: int, _: FrameType | None) -> None:
        nonlocal leaving
        if not leaving:  # A second signal must not cut the cleanup short.
            leaving = True
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    def give_back(number: int) -> None:
        if signal.getsignal(number) is leave:  # The program may have taken it meanwhile.
            signal.signal(number, signal.SIG_DFL)

    with contextlib.ExitStack() as handlers:
        for number in system.FATAL_SIGNALS:
            # nohup asks that a hang-up be ignored.
            if number not in system.HANG_UP_SIGNALS or signal.getsignal(number) != signal.SIG_IGN:
                handlers.callback(signal.signal, number, signal.signal(number, leave))
        for spare in system.SPARE_SIGNALS:
            if signal.getsignal(spare) == signal.SIG_DFL:
                signal.signal(spare, leave)
                handlers.callback(give_back, spare)
        yield

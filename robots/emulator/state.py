"""What an emulated terminal keeps beside its screen."""

from collections.abc import Callable
from dataclasses import dataclass

MOST_REPLY_BYTES = 4096


@dataclass
class Modes:
    """Those that change what the keyboard and the mouse send, or how the whole screen looks."""

    application_cursor: bool = False
    application_keypad: bool = False
    new_line: bool = False  # Return sends CR LF, and a line feed returns the carriage
    vt52: bool = False
    bracketed_paste: bool = False
    mouse: bool = False
    decimal_mouse: bool = False
    reverse_screen: bool = False
    ansi: bool = False  # a terminal with codes of its own has been told to obey ECMA-48

    def reset(self) -> None:
        vars(self).update(vars(Modes()))


class Outbox:
    """Answers to the program's questions, and the count of what was not understood."""

    def __init__(self, log: Callable[[bytes], None] | None = None) -> None:
        self.unknown_count = 0
        self.log = log
        self._replies = b""

    def reply(self, data: bytes) -> None:
        if len(self._replies) + len(data) <= MOST_REPLY_BYTES:
            self._replies += data

    def take_replies(self) -> bytes:
        replies, self._replies = self._replies, b""
        return replies

    def unknown(self, data: bytes) -> None:
        self.unknown_count += 1
        if self.log:
            self.log(data)

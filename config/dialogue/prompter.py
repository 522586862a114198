"""Questions and answers in plain lines, which need no description of the terminal."""

import shutil
import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TypeVar

from robots.crt import CrtError
from robots.crt.errors import printable
from robots.crt.input.keys import Press
from robots.ui.line_editor import LineEditor

from .raw_terminal import RawTerminal

Answer = TypeVar("Answer")

_LONGEST_LINE = 10_000
_NARROW_SCREEN = 51  # an Osborne's, less one
_SCROLL_SECONDS = 0.032  # a VT100's


class Back(Exception):  # noqa: N818
    """The user typed `back`."""


class Prompter(ABC):
    """End of input raises EOFError."""

    width = _NARROW_SCREEN
    capitals = False
    attended = True  # somebody reads the questions; else the answers are a script
    raw_terminal: RawTerminal | None = None  # where the dialogue is on the terminal's own line

    @abstractmethod
    def _write(self, text: str) -> None: ...

    @abstractmethod
    def _read_line(self) -> str: ...

    def _emit(self, text: str) -> None:
        self._write(text.upper() if self.capitals else text)

    def _wrapped(self, text: str) -> str:
        return "\n".join(
            textwrap.fill(printable(line), self.width, break_on_hyphens=False)
            for line in text.split("\n")
        )

    def leave_pattern_alone(self) -> None:  # noqa: B027
        """A test pattern was just drawn, which the next words need not be printed over."""

    def read_key(self, raw_terminal: RawTerminal, timeout: float) -> bytes:
        """What a key that is pressed on `raw_terminal` sends; nothing if it is skipped."""
        return raw_terminal.read_burst(timeout)

    def say(self, text: str) -> None:
        self._emit(self._wrapped(text) + "\n")

    def ask(
        self, question: str, explanation: str, convert: Callable[[str], Answer], default: str = ""
    ) -> Answer:
        """Ask until `convert` takes the answer. It is given "" for the default, if there is one."""
        while True:
            self._emit(self._wrapped(f"{question} ({default})" if default else question) + "? ")
            text = self._read_line().strip()
            if text.lower() == "back":
                raise Back
            if text == "?" or not (text or default):
                self.say(explanation)
                continue
            try:
                return convert(text)
            except CrtError as error:
                self.say(f"{error}".rstrip(".") + "." * (not str(error).endswith("?")))
                if text.lower() == "quit":
                    self.say("BACK goes back a question, and Ctrl-C leaves at once.")

    def choose(
        self, question: str, explanation: str, choices: Sequence[str], default: str = ""
    ) -> str:
        return self.ask(
            question, explanation, lambda text: one_of(text or default, choices), default
        )

    def confirm(self, question: str, explanation: str, default: str = "yes") -> bool:
        return self.choose(question, explanation, ("yes", "no"), default) == "yes"


def one_of(text: str, choices: Sequence[str]) -> str:
    """The choice that `text` is, or is the only beginning of."""
    matches = [choice for choice in choices if choice.startswith(text.lower())]
    if text.lower() in choices:
        return text.lower()
    if len(matches) != 1:
        raise CrtError(f"Answer {' or '.join(matches or choices)}")
    return matches[0]


class StreamPrompter(Prompter):
    """On standard input and output, be they a terminal or pipes."""

    def __init__(self) -> None:
        self.width = max(min(shutil.get_terminal_size().columns, 80) - 1, 20)
        self.attended = sys.stdin.isatty()

    def _write(self, text: str) -> None:
        print(text, end="", flush=True)

    def _read_line(self) -> str:
        data = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
        if not data:
            self._write("\n")
            raise EOFError
        if len(data) == _LONGEST_LINE:
            raise CrtError(f"an answer is over the limit of {_LONGEST_LINE} characters")
        text = data.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        if not sys.stdin.isatty():
            self._write(printable(text) + "\n")  # so that piped answers make a transcript
        return text


def print_on(raw_terminal: RawTerminal, text: str) -> None:
    """Print on a terminal of any make."""
    line = raw_terminal.link.line
    unguarded = line is not None and line.flow == "none"
    newline = b"\r\n" + bytes(
        round(_SCROLL_SECONDS / raw_terminal.byte_seconds) if unguarded else 0
    )
    # A tilde is a Hazeltine's escape.
    data = text.replace("~", "\\176").encode("ascii", errors="replace")
    raw_terminal.write(data.replace(b"\n", newline), text=True)


class LinePrompter(Prompter):
    """On a bare line, where echo and rubbing out are ours to do."""

    def __init__(self, raw_terminal: RawTerminal) -> None:
        self.raw_terminal = self._raw_terminal = raw_terminal

    def _write(self, text: str) -> None:
        print_on(self._raw_terminal, text)

    def _read_press(self) -> Press:
        return self._raw_terminal.read()

    def _read_line(self) -> str:
        editor = LineEditor(_LONGEST_LINE)
        while (press := self._read_press()).data not in (b"\r", b"\n"):
            if press.key == "ctrl-d" and not editor.text:
                raise EOFError
            before = editor.text
            editor.press(press.key, _in_caret_notation(press.data))
            self._write(editor.echo_since(before))
        self._write("\n")
        return editor.text


def _in_caret_notation(data: bytes) -> str:
    """So a sequence can be answered by pressing its keys."""
    return "".join(chr(byte) if byte >= 32 else f"^{chr(byte + 64)}" for byte in data)

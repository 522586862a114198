"""Asking questions in plain lines of text, which need no description of the terminal."""

import contextlib
import shutil
import sys
import textwrap
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from robots.crt import CrtError, Description, Line, Terminal, open_console
from robots.crt.errors import printable
from robots.crt.input.keys import Press
from robots.crt.links import console
from robots.crt.opening.lines import LineRequest
from robots.crt.opening.terminals import open_link
from robots.crt.widgets.line_editor import LineEditor

from .raw_terminal import RawTerminal, open_raw

Answer = TypeVar("Answer")

_LONGEST_LINE = 10_000
_NARROW_SCREEN = 51  # one less than an Osborne's 52 columns
# A question may be printed on top of a wrong pattern, so the pattern is first shown alone.
_PATTERN_ALONE_SECONDS = 5
_SKIP_KEYS = (b"\r", b"\n", b" ")


class BackRequested(Exception):  # noqa: N818
    """The user has answered `back`, to return to the previous question."""


class Prompter(ABC):
    """Prints messages, and asks questions until they are answered. End of input raises EOFError."""

    width = _NARROW_SCREEN
    capitals = False
    # The terminal being described, if it shows the dialogue on a port or in the emulator.
    terminal: RawTerminal | None = None
    # The description of the screen that the user is reading, if it is known to work.
    screen: Description | None = None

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

    def defer_next_text(self) -> None:  # noqa: B027
        """Called after a test pattern is drawn, so that the next text can be kept off it."""

    def read_key(self, terminal: RawTerminal, timeout: float) -> bytes:
        """The bytes of the next key pressed on `terminal`; none if the user skips it."""
        return terminal.read_burst(timeout)

    def say(self, text: str) -> None:
        self._emit(self._wrapped(text) + "\n")

    def say_in_columns(self, items: Sequence[str]) -> None:
        """Print two items to a row where they fit, so that a list stays on the screen."""
        half, rows = self.width // 2, [""]
        for item in items:
            if len(rows[-1]) < half and len(item) <= half:
                rows[-1] = rows[-1].ljust(half) + item if rows[-1] else item
            else:
                rows.append(item)
        self.say("\n".join(rows))

    def page(self, title: str, text: str) -> None:
        """Print a text. If it would scroll off a screen that is known to work, page it."""
        if self.screen and text.count("\n") >= self._rows(self.screen):
            with self.widgets() as terminal:
                if terminal:
                    return terminal.page(text, title)
        return self.say(text)

    def _rows(self, screen: Description) -> int:
        return screen.rows if self.terminal else shutil.get_terminal_size().lines

    @contextlib.contextmanager
    def widgets(self) -> Iterator[Terminal | None]:
        """The user's screen, for the library's widgets; None if it is not known to work."""
        if self.screen and self.terminal and self._user_is_at_terminal():
            terminal = Terminal(self.terminal.link, self.screen)
            try:
                yield terminal
            finally:
                terminal.restore()  # The link stays open for the next question.
        elif self.screen and not self.terminal and has_screen():
            with open_console(self.screen) as terminal:
                yield terminal
        else:
            yield None

    def _user_is_at_terminal(self) -> bool:
        return True

    def ask(
        self, question: str, explanation: str, convert: Callable[[str], Answer], default: str = ""
    ) -> Answer:
        """Ask until `convert` raises no CrtError. If the user takes the default, it gets ""."""
        while True:
            self._emit(self._wrapped(f"{question} ({default})" if default else question) + "? ")
            text = self._read_line().strip()
            if text.lower() == "back":
                raise BackRequested
            if text == "?" or not (text or default):
                self.say(explanation)
                continue
            try:
                return convert(text)
            except CrtError as error:
                message = str(error)
                self.say(message if message.endswith("?") else message.rstrip(".") + ".")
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


def in_turn(*steps: Callable[[], object]) -> None:
    """Run steps that ask questions. One that returns False had nothing to ask.

    Going back returns to the last step that asked, and from the first raises BackRequested.
    """
    asked: list[int] = []
    index = 0
    while index < len(steps):
        try:
            if steps[index]() is not False:
                asked.append(index)
            index += 1
        except BackRequested:
            if not asked:
                raise
            index = asked.pop()


def one_of(text: str, choices: Sequence[str]) -> str:
    """The choice that `text` names, in full or by a unique prefix."""
    matches = [choice for choice in choices if choice.startswith(text.lower())]
    if text.lower() in choices:
        return text.lower()
    if len(matches) != 1:
        raise CrtError(f"Answer {' or '.join(matches or choices)}")
    return matches[0]


class StreamPrompter(Prompter):
    """A prompter on standard input and output, whose text also appears on any `terminal`."""

    def __init__(self, terminal: RawTerminal | None = None) -> None:
        self.terminal = terminal
        self.width = max(min(shutil.get_terminal_size().columns, 80) - 1, 20)

    def _write(self, text: str) -> None:
        if self.terminal:
            self.terminal.print(text)
        print(text, end="", flush=True)

    def _read_line(self) -> str:
        with console.usual_keys():
            data = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
        if not data:
            self._write("\n")
            raise EOFError
        if len(data) == _LONGEST_LINE:
            raise CrtError(f"an answer is over the limit of {_LONGEST_LINE} characters")
        text = data.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        if not sys.stdin.isatty():
            self._write(printable(text) + "\n")  # A pipe has no echo of its own.
        return text


class LinePrompter(Prompter):
    """A prompter on a raw terminal, for which it does the echoing and the line editing."""

    terminal: RawTerminal

    def __init__(self, terminal: RawTerminal) -> None:
        self.terminal = terminal

    def _write(self, text: str) -> None:
        self.terminal.print(text)

    def _read_press(self) -> Press:
        return self.terminal.read()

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
    """Write control codes as ^X, so that a sequence can be given by pressing its keys."""
    return "".join(chr(byte) if byte >= 32 else f"^{chr(byte + 64)}" for byte in data)


class TwoScreenPrompter(LinePrompter):
    """A prompter on both a terminal and the computer's console. Either keyboard can answer."""

    def __init__(self, terminal: RawTerminal, console: RawTerminal, user_is_at_port: bool) -> None:
        super().__init__(terminal)
        self._console = terminal.console = console
        self.user_is_at_port = user_is_at_port
        self._last_typed_on: RawTerminal | None = None
        # Text that is kept off the terminal while a pattern stands alone there, and until when.
        self._deferred, self._deferred_until = "", 0.0

    def _user_is_at_terminal(self) -> bool:
        return self._last_typed_on is self.terminal

    def defer_next_text(self) -> None:
        if not self.user_is_at_port:
            self._deferred, self._deferred_until = "", time.monotonic() + _PATTERN_ALONE_SECONDS

    def _write(self, text: str) -> None:
        self._deferred += text
        if not self._deferred_until:
            self._print_deferred()
        self._console.print(text)

    def _print_deferred(self) -> None:
        text, self._deferred, self._deferred_until = self._deferred, "", 0.0
        self.terminal.print(text)

    def _read_press(self) -> Press:
        while True:
            timeout = self._deferred_until - time.monotonic() if self._deferred_until else None
            source = self.terminal.first_with_input(timeout)
            self.user_is_at_port |= source is self.terminal
            if source is not self._console:
                self._print_deferred()
            if source:
                self._last_typed_on = source
                return source.read()

    def read_key(self, terminal: RawTerminal, timeout: float) -> bytes:
        while (source := terminal.first_with_input(timeout)) is self._console:
            # The console's own arrows must never be learnt as the terminal's.
            if self._console.read_burst(0)[:1] in _SKIP_KEYS:
                return b""
            self.say("Press it on the terminal, not on the computer.")
        return terminal.read_burst(0) if source else b""


def has_screen() -> bool:
    """Whether the program was started on a terminal that it can read keys from and draw on."""
    return sys.stdin.isatty() and sys.stdout.isatty()


@contextlib.contextmanager
def in_emulator(request: LineRequest) -> Iterator[Prompter]:
    link, emulated = open_link(request)
    with contextlib.closing(link):
        prompter = LinePrompter(RawTerminal(link))
        prompter.screen, prompter.capitals = emulated, not emulated.lower_case
        yield prompter


@contextlib.contextmanager
def at_port(terminal: RawTerminal, *, user_is_there: bool) -> Iterator[Prompter]:
    """A prompter on this terminal, and also on the console if that has a screen."""
    if not has_screen():
        yield LinePrompter(terminal) if user_is_there else StreamPrompter(terminal)
        return
    with contextlib.closing(console.ConsoleLink(emulator=True)) as link:
        yield TwoScreenPrompter(terminal, RawTerminal(link), user_is_there)


@contextlib.contextmanager
def extended_to(
    prompter: Prompter, line: Line | None, description: Description | None = None
) -> Iterator[Prompter]:
    """A prompter that also asks on `line`. With no line, or on one already, it is `prompter`."""
    if prompter.terminal or line is None:
        yield prompter
        return
    with open_raw(line) as terminal, at_port(terminal, user_is_there=False) as both:
        terminal.capitals = not (description and description.lower_case)
        both.capitals = prompter.capitals
        both.width = min(prompter.width, max(description.columns - 1, 20) if description else 79)
        yield both

"""A dialogue on two screens: this one, and that of the terminal on a port."""

import contextlib
import sys
import time
from collections.abc import Iterator

from robots.crt import Description
from robots.crt.input.keys import Press

from .prompter import LinePrompter, Prompter, StreamPrompter, print_on
from .raw_terminal import RawTerminal, Target

# A prompt may land on top of a wrong pattern, so the pattern is first shown alone.
_ALONE_SECONDS = 5
_SKIP_KEYS = (b"\r", b"\n", b" ")


def has_screen() -> bool:
    """Whether the program was started on a terminal that it can read keys from and draw on."""
    return sys.stdin.isatty() and sys.stdout.isatty()


class EchoedPrompter(StreamPrompter):
    """Answers come from a pipe, and the terminal sees the questions too."""

    def __init__(self, port: RawTerminal, *, port_capitals: bool) -> None:
        super().__init__()
        self._port, self._port_capitals = port, port_capitals

    def _write(self, text: str) -> None:
        print_on(self._port, text.upper() if self._port_capitals else text)
        super()._write(text)


class SharedPrompter(LinePrompter):
    """Both screens show each question, and either keyboard answers it."""

    def __init__(
        self, port: RawTerminal, host: RawTerminal, *, port_capitals: bool = False
    ) -> None:
        super().__init__(port)
        self._host, self._port_capitals = host, port_capitals
        self.user_is_at_port = False
        self._held, self._held_until = "", 0.0

    def leave_pattern_alone(self) -> None:
        if not self.user_is_at_port:
            self._held, self._held_until = "", time.monotonic() + _ALONE_SECONDS

    def _write(self, text: str) -> None:
        self._held += text.upper() if self._port_capitals else text
        if not self._held_until:
            self._release()
        print_on(self._host, text)

    def _release(self) -> None:
        held, self._held, self._held_until = self._held, "", 0.0
        print_on(self._raw_terminal, held)

    def _read_press(self) -> Press:
        while True:
            left = self._held_until - time.monotonic() if self._held_until else None
            speaker = self._raw_terminal.first_with_input(left)
            self.user_is_at_port |= speaker is self._raw_terminal
            if speaker is not self._host:
                self._release()
            if speaker:
                return speaker.read()

    def read_key(self, raw_terminal: RawTerminal, timeout: float) -> bytes:
        while (speaker := self._raw_terminal.first_with_input(timeout)) is self._host:
            # The host's own arrows must never be learnt as the terminal's.
            if self._host.read_burst(0)[:1] in _SKIP_KEYS:
                return b""
            self.say("Press it on the terminal, not on the computer.")
        return raw_terminal.read_burst(0) if speaker else b""


@contextlib.contextmanager
def with_host(port: RawTerminal, *, port_capitals: bool = False) -> Iterator[SharedPrompter]:
    from robots.crt.links.console import ConsoleLink

    with contextlib.closing(ConsoleLink(emulator=True)) as link:
        port.beside = host = RawTerminal(link)
        try:
            yield SharedPrompter(port, host, port_capitals=port_capitals)
        finally:
            port.beside = None


@contextlib.contextmanager
def shared(
    prompter: Prompter, target: Target, description: Description | None = None
) -> Iterator[Prompter]:
    """The dialogue, joined by the target if that is on a port of its own."""
    if prompter.raw_terminal or target.line is None:
        yield prompter
        return
    capitals = not (description and description.lower_case)
    with contextlib.ExitStack() as cleanup:
        port = cleanup.enter_context(target.open())
        both: Prompter
        if has_screen():
            both = cleanup.enter_context(with_host(port, port_capitals=capitals))
        else:
            both = EchoedPrompter(port, port_capitals=capitals)
        both.capitals = prompter.capitals
        both.width = min(prompter.width, max(description.columns - 1, 20) if description else 79)
        yield both

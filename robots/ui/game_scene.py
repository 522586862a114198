"""What playing any game involves: help, quitting, the menu, and the end of the game."""

from abc import abstractmethod
from typing import Protocol

from ..crt import Frame, Terminal
from ..crt.input.keys import Key
from ..games.base import Refused
from ..records.match import Match
from .loop import Scene, Size, folded
from .view import View


class Host(Protocol):
    """What a game's scene may ask of the session."""

    terminal: Terminal
    demo: bool

    def show_instructions(self) -> None: ...
    def show_menu(self) -> None: ...
    def record_score(self) -> None: ...
    def finish(self) -> None: ...
    def quit(self) -> None: ...


class GameScene(Scene):
    view: View

    def __init__(self, host: Host, match: Match) -> None:
        self.host = host
        self.match = match
        self.message = ""
        self._asking_to_quit = False
        self._warnings_shown = 0

    @abstractmethod
    def play_key(self, key: Key) -> None:
        """Deal with a key that is the game's own."""

    def close(self) -> None:
        """Stop any work in the background."""

    def needs(self, screen: Size) -> Size:
        return self.view.needs(screen)

    def prompt(self) -> str:
        """What replaces the view's usual prompt, if anything."""
        if self._asking_to_quit:
            return "Really quit? (y/n)"
        return "; ".join(self.match.warnings[self._warnings_shown :]) or self.message

    def draw(self, frame: Frame) -> None:
        self.view.draw(frame, self.match.state, self.prompt())

    def period(self) -> float | None:
        return None if self._asking_to_quit else self.running_period()

    def running_period(self) -> float | None:
        return None

    def play(self, move: str) -> bool:
        """Make a move, or else say why it is refused."""
        try:
            self.match.play(move)
        except Refused as refusal:
            self.message = str(refusal)
            return False
        if self.match.over:
            self.host.record_score()
        return True

    def press(self, key: Key) -> None:
        command = folded(key)
        self.message, self._warnings_shown = "", len(self.match.warnings)
        if self._asking_to_quit:
            self._asking_to_quit = False
            if command == "y":
                self.host.quit()
        elif command == "q":
            self._asking_to_quit = True
        elif command == "ctrl-l":
            self.host.terminal.redraw()
        elif command == "?":
            self.host.show_instructions()
        elif command in ("o", "tab"):
            self.host.show_menu()
        elif command == "enter" and self.match.over:
            self.host.finish()
        elif not self.host.demo:
            self.play_key(key)

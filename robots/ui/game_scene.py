"""What playing any game involves: help, quitting, the menu, and the end of the game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, Protocol, TypeVar

from ..crt import Click, Frame
from ..crt.input.keys import Key
from ..engine.referee import Referee
from ..engine.rules import Mover, Refused, State
from .scene import Display, Scene, Size, clicked_key, normalise_key


class View(ABC, Generic[State]):
    @abstractmethod
    def needs(self, screen: Size) -> Size:
        """The least rows and columns that this game can be shown in."""

    @abstractmethod
    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        """`message` takes the place of the usual prompt."""


GameReferee = TypeVar("GameReferee", bound=Referee[Any, Any])
GameView = TypeVar("GameView", bound=View[Any])

_QUIT_BUTTONS = {"[Yes]": "y", "(y": "y"}
_BUTTONS = {"Press Return": "enter", "Press ? for help": "?", "? for help": "?", "?=help": "?"}


class GameHost(Protocol):
    """What a game's scene may ask of the session."""

    display: Display

    def show_instructions(self) -> None: ...
    def show_menu(self) -> None: ...
    def save_score(self) -> None: ...
    def take_over(self) -> str | None: ...
    def finish(self) -> None: ...
    def quit(self) -> None: ...


class GameScene(Scene, Generic[GameReferee, GameView]):
    """Keys become moves for the referee, and its match's state becomes a frame."""

    mouse = True

    def __init__(self, host: GameHost, referee: GameReferee, view: GameView) -> None:
        self.host = host
        self.referee = referee
        self.match = referee.match
        self.view = view
        self.message = ""
        self._asking_to_quit = False
        self._warnings_shown = 0
        self._record_if_over()

    @abstractmethod
    def play_key(self, key: Key) -> None:
        """Deal with a key that is the game's own."""

    def catch_up(self) -> None:
        """Take note of the moves that have just been made, by anyone."""
        self._record_if_over()

    @property
    def is_asking_to_quit(self) -> bool:
        return self._asking_to_quit

    def _record_if_over(self) -> None:
        if self.match.over:
            self.host.save_score()

    def needs(self, screen: Size) -> Size:
        return self.view.needs(screen)

    def prompt(self) -> str:
        """What replaces the view's usual prompt, if anything."""
        if self._asking_to_quit:
            slow = self.host.display.abilities.slow
            return "Really quit? (y/n)" + " [Yes] [No]" * (not slow)
        return "; ".join(self.match.warnings[self._warnings_shown :]) or self.message

    def draw(self, frame: Frame) -> None:
        self.view.draw(frame, self.match.state, self.prompt())

    def deadline(self) -> float | None:
        return None if self._asking_to_quit else self.referee.deadline()

    def advance(self, now: float) -> None:
        self.referee.advance(now)
        self.catch_up()
        if self.referee.wants_next_game:
            self.host.finish()

    def _submit(self, seat: Mover, move: str) -> None:
        self.referee.play(seat, move)

    def play_as(self, seat: Mover, move: str) -> bool:
        """Make a move, or else say why it is refused."""
        try:
            self._submit(seat, move)
        except Refused as refusal:
            self.message = str(refusal)
            return False
        return True

    def labels(self) -> Mapping[str, str]:
        """The words that can be clicked wherever they are shown, and the key of each."""
        return _BUTTONS

    def press(self, key: Key) -> None:
        if isinstance(key, Click):
            labels = _QUIT_BUTTONS if self._asking_to_quit else self.labels()
            key = clicked_key(self, self.host.display, key, labels) or key
        command = normalise_key(key)
        self.message, self._warnings_shown = "", len(self.match.warnings)
        if self._asking_to_quit:
            self._asking_to_quit = False
            if command == "y":
                self.host.quit()
        elif command == "q":
            self._asking_to_quit = True
        elif command == "ctrl-l":
            self.host.display.redraw()
        elif command == "?":
            self.host.show_instructions()
        elif command in ("o", "tab"):
            self.host.show_menu()
        elif self.referee.demo:
            self.message = self.host.take_over() or ""
        elif command == "enter" and self.match.over:
            self.host.finish()
        else:
            self.play_key(key)
            self.catch_up()

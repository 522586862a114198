"""The base classes of a game's view and scene."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ..crt import Frame
from ..crt.input.keys import Key
from ..crt.widgets.scene import Display, Scene, Size, first_fitting, normalise_key
from ..engine.referee import Referee
from ..engine.rules import Mover, Refused, State
from .key_layout import KeyLayout


class View(ABC, Generic[State]):
    """Draws a game's state in a frame. Play, demonstrations and replays use the same view."""

    @abstractmethod
    def needs(self, screen: Size) -> Size:
        """The fewest rows and columns that the game can be shown in, on a screen of this size."""

    @abstractmethod
    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        """Draw the state. A `message` replaces the usual prompt."""

    def animate(self, state: State, now: float) -> float | None:
        """Prepare to draw the state as it looks at this time, if a move led to it just before.

        Returns the time of the animation's next frame, or None if it is at rest.
        """
        return None


GameReferee = TypeVar("GameReferee", bound=Referee[Any, Any])
GameView = TypeVar("GameView", bound=View[Any])

NOT_SAVED = "Not saved"  # Every game shows this for as long as its save lacks a move.
NO_HINTS = "No hints here"


class Confirmation(NamedTuple):
    """A question that takes the place of a game's prompt, and stops its clock. Only y agrees."""

    wordings: Sequence[str]  # the longest first
    action: str  # what a yes does, in a word or two
    on_yes: Callable[[], object]


class GameHost(Protocol):
    """The part of a session that a game's scene may use. `Session` documents the methods."""

    display: Display
    allows_hints: bool

    @property
    def keys(self) -> KeyLayout: ...
    def show_instructions(self) -> None: ...
    def show_menu(self) -> None: ...
    def save_score(self) -> None: ...
    def take_over(self) -> str | None: ...
    def finish(self) -> None: ...
    def quit(self) -> None: ...


class GameScene(Scene, Generic[GameReferee, GameView]):
    """The scene in which a game is played: keys become moves, and the state is drawn.

    This base class handles the keys that all games share, such as help, the menu and quitting.
    """

    draws_buttons = True  # A host that draws `buttons` itself clears this.

    def __init__(self, host: GameHost, referee: GameReferee, view: GameView) -> None:
        self.host = host
        self.referee = referee
        self.match = referee.match
        self.view = view
        self.message = ""
        self.asked: Confirmation | None = None
        self._warnings_shown: set[str] = set()
        self._save_score_if_over()

    @abstractmethod
    def play_key(self, key: Key) -> None:
        """Handle a key that is not one of those that all games share."""

    def buttons(self) -> list[tuple[str, str]]:
        """The label and key of each button for which its own screen may have no room."""
        return []

    def catch_up(self) -> None:
        """Update the scene after moves have been made, by this player or by anyone else."""
        self._save_score_if_over()

    def _save_score_if_over(self) -> None:
        if self.match.over:
            self.host.save_score()

    def needs(self, screen: Size) -> Size:
        return self.view.needs(screen)

    def prompt(self) -> str:
        """The text that replaces the view's usual prompt, or ""."""
        if self.asked:
            display = self.host.display
            answers = ["(y/n)"] if display.abilities.slow else ["(y/n) [Yes] [No]", "(y/n)"]
            texts = (f"{wording} {each}" for each in answers for wording in self.asked.wordings)
            return first_fitting(display.columns - 1, *texts)
        new = [warning for warning in self.match.warnings if warning not in self._warnings_shown]
        return "; ".join(new) or self.message

    def _ask_to_quit(self) -> None:
        wordings = ["Really quit?"]
        if self.match.saved and not self.match.over:
            wordings.insert(0, "Really quit? To resume later, use Ctrl-C.")
        self.asked = Confirmation(wordings, "quit", self.host.quit)

    def draw(self, frame: Frame) -> None:
        self.view.draw(frame, self.match.state, self.prompt())

    def question(self) -> object:
        return self.match.over, bool(self.asked)

    def deadline(self) -> float | None:
        return None if self.asked else self.referee.deadline()

    def advance(self, now: float) -> None:
        self.referee.advance(now)
        self.catch_up()
        if self.referee.wants_next_game:
            self.host.finish()

    def _submit(self, seat: Mover, move: str) -> None:
        self.referee.play(seat, move)

    def play_as(self, seat: Mover, move: str) -> bool:
        """Make a move and return True. If it is refused, show the reason and return False."""
        try:
            self._submit(seat, move)
        except Refused as refusal:
            self.message = str(refusal)
            return False
        return True

    def takes_extra_key(self, key: str) -> bool:
        return key in self.host.keys.unshifted

    def press(self, key: Key) -> None:
        key = self.host.keys.as_shifted(key) if isinstance(key, str) else key
        command = normalise_key(key)
        self.message, self._warnings_shown = "", set(self.match.warnings)
        if asked := self.asked:
            self.asked = None
            if command == "y":
                asked.on_yes()
        elif command == "q":
            self._ask_to_quit()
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

"""The screen on which a chase game is played."""

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...crt.pacer import earliest
from ...crt.widgets.pages import draw_message, text_width
from ...crt.widgets.scene import first_fitting
from ...engine.match import HINT, UNDO
from ...ui.game_scene import NO_HINTS, Confirmation, GameHost, GameScene
from .board import DIRECTIONS
from .presentation import KeyMap
from .referee import ChaseReferee
from .rules import PLAYER
from .view import ChaseView

_LONGEST_RUN = 999
_HINT_POLL_SECONDS = 0.05


class ChaseScene(GameScene[ChaseReferee, ChaseView]):
    """Turns the player's keys and clicks into a chase game's moves, runs, waits and hints."""

    redraw_key = "r"

    def __init__(self, host: GameHost, referee: ChaseReferee, view: ChaseView) -> None:
        super().__init__(host, referee, view)
        self._rules = referee.rules
        view.status.offers_hints &= host.allows_hints
        self._count = ""  # the repeat count so far, or "x" before a run
        self._advice = ""  # the move that the message names
        self._hint_awaited = False
        self._warns_of_waiting = self._rules.variant.rewards_waiting  # until the first yes

    @property
    def _keys(self) -> KeyMap:
        """The menu can change the layout during a game."""
        return self.view.presentation.keys._replace(layout=self.host.keys)

    def draw(self, frame: Frame) -> None:
        self.view.keys, status = self._keys, self.view.status
        status.shows_offers = self.draws_buttons
        status.offers_beside_messages = not (self.asked or self.referee.demo)
        if self.referee.dealing:
            self._draw_dealing(frame)
            return
        super().draw(frame)
        if self.match.save_error:
            self.view.draw_not_saved(frame)
        if self._advice and self.prompt() == self.message:
            self.view.draw_hint(frame, self.referee.state, self._advice)

    def buttons(self) -> list[tuple[str, str]]:
        buttons, undo = self.view.status.buttons(self.referee.state), self.host.keys.undo
        if self.referee.state.phase != "playing":
            buttons = [("Return go on", "enter"), *(each for each in buttons if each[1] in "oq?")]
        if self._rules.allows_undo:
            buttons.append((f"{undo} undo", undo))
        # The offer to relocate comes and goes, so it is last, where that moves no other.
        return sorted(buttons, key=lambda button: button[1] == " ")

    def _draw_dealing(self, frame: Frame) -> None:
        text = "The computer deals until it finds a round that it can win.\n"
        text += f"Deals tried: {self.referee.deals_tried}"
        stops = "Press Return to take any deal; q quits", "Return takes any deal"
        prompt = super().prompt() or first_fitting(text_width(frame), *stops)
        draw_message(frame, self.view.theme, "Looking for a fair deal", text, prompt)

    def question(self) -> object:
        return super().question(), self.referee.state.phase, self.referee.dealing

    def press(self, key: Key) -> None:
        self._advice, self._hint_awaited = "", False
        super().press(key)

    def deadline(self) -> float | None:
        poll_at = self.clock + _HINT_POLL_SECONDS if self._hint_awaited else None
        return earliest(super().deadline(), poll_at)

    def advance(self, now: float) -> None:
        before = self.referee.state
        super().advance(now)
        if self._advice and self.referee.state is not before:
            self._advice = self.message = ""
        if self._hint_awaited:
            self._hint_awaited, self.message = False, ""
            if self.referee.state.phase == "playing":
                self._hint()

    def prompt(self) -> str:
        usual = "Paused: a move goes on" if self.referee.paused else ""
        if self.match.last_move == "stop" and not self.match.over:
            usual = "Stopped: robot next to you"
        return super().prompt() or ("Demonstration; q leaves" if self.referee.demo else usual)

    def play(self, move: str) -> bool:
        return self.play_as(PLAYER, move)

    def play_key(self, key: Key) -> None:
        # A key typed during a run is meant for the position after it.
        self.referee.hurry()
        self.catch_up()
        if self.referee.dealing:
            if key in ("enter", "escape"):
                self.referee.stop_dealing()
        elif isinstance(key, Click):
            count, self._count = self._count, ""
            move = self.view.move_at(key, self.referee.state)
            self._move(move, _LONGEST_RUN if count == "x" else int(count or 1))
        else:
            self._command(key)

    def _command(self, key: str) -> None:
        count, self._count = self._count, ""
        command, state, as_in_vi = key.lower(), self.referee.state, self._keys.as_in_vi
        if command == self.host.keys.undo and self._rules.allows_undo:
            self.play(UNDO)
        elif command == self.host.keys.undo:
            self.message = "Undo needs Practice on"
        elif state.phase != "playing":
            if command == "enter":
                self.play("next")
        elif command == "a" and self._rules.options.race:
            self.message = "No hints in a race"
        elif command == "a" and not self.host.allows_hints:
            self.message = NO_HINTS
        elif command == "a":
            self._hint()
        elif self._rules.variant.real_time and command == "p":
            self.referee.paused = not self.referee.paused
        elif self._rules.offers("wait") and (command == "x" or (as_in_vi and key.isdecimal())):
            self._count = "x" if command == "x" else (count.strip("x") + key)[-3:]
            self.message = "Run which way?" if command == "x" else f"Count {self._count}"
        elif key == " " and state.fresh and self._rules.offers("relocate"):
            self.play("relocate")
        elif key == ">" and as_in_vi:
            self._move("stay", _LONGEST_RUN)
        elif command in self._keys.moves:
            # On a terminal with no lower case, a capital is just the letter.
            shifted = as_in_vi and key.isupper() and self.host.display.description.lower_case
            times = _LONGEST_RUN if shifted or count == "x" else int(count or 1)
            self._move(self._keys.moves[command], times)

    def _move(self, move: str, times: int = 1) -> None:
        if self.referee.state.phase != "playing" or not (
            move in DIRECTIONS or self._rules.offers(move)
        ):
            return
        if times > 1 and move in DIRECTIONS:
            self.referee.run(move, times)
        elif move == "wait" and self._warns_of_waiting:
            wordings = (
                "This wait does not stop for danger. Wait to the death?",
                "Wait to the death?",
            )
            self.asked = Confirmation(wordings, "wait", self._wait_unasked)
        elif not self.play(move) and self._rules.variant.always_safe:
            if self._rules.is_trapped(self.referee.state):
                self.message = "Trapped: t or w"

    def _wait_unasked(self) -> None:
        self._warns_of_waiting = False
        self.play_key("w")

    def _hint(self) -> None:
        advice = self.referee.advice()
        if advice is None:
            self._hint_awaited, self.message = True, "Thinking"
            return
        self.play(HINT)
        self._advice, self.message = advice.move, f"Try {self._keys.describe(advice.move)}"
        if self._rules.variant.relocation:
            self.message = ("Win found. " if advice.wins else "No win found. ") + self.message

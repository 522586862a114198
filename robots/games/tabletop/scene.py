"""What the board games' scenes share: buttons, hints, and reviewing a finished round."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...crt.pacer import earliest
from ...crt.widgets.line_editor import LineEditor
from ...crt.widgets.scene import normalise_key
from ...engine.match import HINT
from ...engine.rules import Mover, Refused
from ...engine.scores import DAILY
from ...ui.game_scene import NO_HINTS, NOT_SAVED, Confirmation, GameHost, GameScene
from .dialog import HELP_BUTTON, Button, Dialog, button
from .referee import TabletopReferee
from .rules import ADVICE, POINTS_PER_HINT, State, counted
from .seat_input import SeatInput
from .view import BoardView

Referee = TypeVar("Referee", bound=TabletopReferee[Any, Any])
View = TypeVar("View", bound=BoardView[Any, Any])

_HINT_POLL_SECONDS = 0.1
_LONGEST_NUMBER = 2  # digits
_STEPS = {"right": 1, ".": 1, "6": 1, "left": -1, ",": -1, "4": -1}


class BoardScene(GameScene[Referee, View], Generic[Referee, View, State]):
    """The base of the screen on which a board game is played.

    After a round, the player can step through the shortest route or try the round again. Both
    happen only in this scene and never reach the match, so neither can score.
    """

    def __init__(self, host: GameHost, referee: Referee, view: View) -> None:
        super().__init__(host, referee, view)
        self.keyboard = view.keyboard
        if DAILY in self.match.marks:
            view.heading = "Daily puzzle"
        # Others have yet to play the same daily puzzle, so its route would be a hint to them.
        self._reveals_route = host.allows_hints or DAILY not in self.match.marks
        self.seat_input = SeatInput(referee)
        self.editor = LineEditor(_LONGEST_NUMBER, str.isdecimal)
        self.retry: State | None = None  # the round, being tried on this screen alone
        self.retry_rules = referee.rules
        self.step: int | None = None  # how much of the shortest route is on the board
        self._turn_seen = self.referee.turn
        self._turn_question: Confirmation | None = None  # withdrawn when the turn ends
        self._hints_given: list[tuple[object, str]] = []  # this round's, by position
        self._hint_awaited: object = None  # the position for which one is being looked for

    @abstractmethod
    def phase_key(self, key: Key) -> None:
        """Handle a key, or a click on the board, while this keyboard may act."""

    @abstractmethod
    def phase_buttons(self) -> Sequence[Button]:
        """The buttons for `phase_key`'s keys, the most needed first."""

    @abstractmethod
    def position(self) -> object:
        """Whatever the hints depend on, such as the route so far."""

    @abstractmethod
    def hints(self) -> list[str] | None:
        """The hints for the present position, from the least revealing to the next move.

        None while they are being looked for. If there are none to give, this sets `message` to say
        why.
        """

    @abstractmethod
    def shortest_steps(self) -> Sequence[State]:
        """The finished round at its start and after each move of its shortest route, if known."""

    @abstractmethod
    def shortest_in_words(self) -> str:
        """A line that gives the finished round's shortest route."""

    @abstractmethod
    def fresh_attempt(self) -> State:
        """The round, ready to be shown from its start."""

    @abstractmethod
    def was_solved(self) -> bool:
        """Whether the attempt in `state`, which has ended, succeeded."""

    @abstractmethod
    def moves_made(self) -> int:
        """The number of moves in the route of `state`."""

    @abstractmethod
    def call_out(self, seat: int, moves: int) -> None:
        """Bid that many, or buzz and announce them."""

    def mistake_is_marked(self) -> bool:
        """Whether the board shows why `state` failed, which the shortest route would cover."""
        return False

    @property
    def state(self) -> State:
        """What the keys act on: the match's state, or the second try."""
        state: State = self.retry or self.referee.state
        return state

    @property
    def on_board(self) -> State:
        """The state to draw on the board: a step of the shortest route, or else `state`."""
        steps = self.shortest_steps() if self.step is not None else ()
        return steps[min(self.step or 0, len(steps) - 1)] if steps else self.state

    @property
    def next_move_is_hinted(self) -> bool:
        here = [hint for position, hint in self._hints_given if position == self.position()]
        return bool(here) and self._may_hint() and (self.hints() or [""])[-1] in here

    def _steps_to_review(self) -> Sequence[State]:
        return self.shortest_steps() if self._reveals_route else ()

    def is_watching(self) -> bool:
        """Whether the turn is a computer's, or a person's at another keyboard."""
        seat = self.referee.rules.seat_showing(self.referee.state)
        return seat is not None and seat not in self.keyboard.seats

    def play(self, move: str) -> bool:
        """Make a move for whoever is showing. With nobody showing, it is the whole table's."""
        if self.retry is None:
            return self.play_as(self.referee.rules.seat_showing(self.state), move)
        try:
            self.retry = self.retry_rules.apply(self.retry, move)
        except Refused as refusal:
            self.message = str(refusal)
            return False
        return True

    def give_up(self) -> None:
        """Ask, and then give up the route. A second try has nothing to lose, and does not ask."""
        if self.retry:
            self.play("pass")
        else:
            self._ask_for_this_turn("Give up this puzzle?", "give up", partial(self.play, "pass"))

    def pass_round(self) -> None:
        """Ask, and then stop thinking. At a shared table it is only a vote, and does not ask."""
        if self.seat_input.shared:
            self.seat_input.stop_thinking()
        else:
            self._ask_for_this_turn("Pass this round?", "pass", self.seat_input.stop_thinking)

    def _ask_for_this_turn(self, wording: str, action: str, work: Callable[[], object]) -> None:
        def on_yes() -> None:
            work()
            self.catch_up()

        self.asked = self._turn_question = Confirmation([wording], action, on_yes)

    def _submit(self, seat: Mover, move: str) -> None:
        self.seat_input.play(seat, move)

    def catch_up(self) -> None:
        super().catch_up()
        if (turn := self.referee.turn) != self._turn_seen:
            if turn.round != self._turn_seen.round:
                self._hints_given = []
            self._turn_seen, self.editor.text, self.message = turn, "", ""
            self.retry = self.step = self._hint_awaited = None
            if self.asked is self._turn_question:  # A shared table's clock runs on meanwhile.
                self.asked = None
            if turn.phase == "result" and not (self.was_solved() or self.mistake_is_marked()):
                self._show_shortest()
        if self._hint_awaited is not None:
            awaited, self._hint_awaited = self._hint_awaited, None
            if awaited == self.position():
                self.give_hint()

    def deadline(self) -> float | None:
        deadline = None if self.seat_input.shared else super().deadline()
        if self._hint_awaited is None or self.asked:
            return deadline
        return earliest(deadline, self.clock + _HINT_POLL_SECONDS)

    def usual_prompt(self) -> str:
        if self.step is not None and (steps := self.shortest_steps()):
            return f"Shortest route, move {self.step} of {len(steps) - 1}. Press Return"
        if self.retry and self.retry.phase == "result":
            return f"{'Solved' if self.was_solved() else 'Not solved'}, just for fun. Press Return"
        if self.retry:
            return f"Just for fun: {self.editor.text.upper()}"
        return self.view.prompt(self.state) + self.editor.text.upper()

    def _about_the_shortest(self) -> list[str]:
        if self.referee.state.phase not in ("result", "over") or not self._reveals_route:
            return []  # Even its length is secret until the round ends.
        if self.retry and self.state.phase != "result":  # The route itself would spoil the try.
            steps = self.shortest_steps()
            return [f"Aim for {counted(len(steps) - 1)}"] if steps else []
        return [self.shortest_in_words()]

    def dialog(self) -> Dialog:
        state = self.state
        route_lines = [*self.view.route_lines(state), *self._about_the_shortest()]
        if self.asked:
            answers = [button("y", self.asked.action), button("n", "play on")]
            return Dialog(self.prompt(), "", route_lines, answers)
        news = self.prompt() or self.view.news(state)
        if self.step is not None and not self.retry and not news:
            news = self.view.prompt(state).removesuffix(". Press Return")
        return Dialog(self.usual_prompt(), news, route_lines, [*self._buttons(), HELP_BUTTON])

    def _buttons(self) -> list[Button]:
        phase, leave = self.state.phase, [button("o", "menu"), button("q", "quit")]
        if self.referee.demo:
            return leave
        if phase == "over":
            return [button("enter", "go on")]
        if phase == "result":
            toggle = button(" ", "shortest" if self.step is None else "hide")
            review = [toggle, button("left", "back"), button("right", "step")]
            again = button("t", "try again")
            return [button("enter", "next"), again, *(review if self._steps_to_review() else ())]
        if self.is_watching():
            may_hurry = self.referee.computer_is_showing() and not self.seat_input.shared
            return [button("enter", "hurry")] if may_hurry else []
        charged = not self.retry and self.referee.rules.charges_for_hints(self.state)
        hint_label = f"hint (-{POINTS_PER_HINT})" if charged else "hint"
        hint = [button("a", hint_label)] if self._may_hint() else []
        stop = [button("escape", "stop")] if self.retry else []
        return [*stop, *self.phase_buttons(), *hint, *leave]

    def draw(self, frame: Frame) -> None:
        self.keyboard.buzzers = self.host.keys.buzzers  # The menu can change them during a game.
        dialog = self.dialog()
        if not self.asked:
            dialog = self.seat_input.adjust_dialog(dialog)
        if self.seat_input.has_save_failed():
            # The prompt is the one line of a dialog that is never dropped for lack of room.
            dialog = dialog._replace(prompt=f"({NOT_SAVED}) {dialog.prompt}")
        self.view.present(frame, self.referee.state, self.on_board, dialog)

    def spare_row(self, frame: Frame) -> int | None:
        """The buttons' row, since a small board has cells in the top one."""
        return frame.rows - 1 if self.view.layout.below else None

    def question(self) -> object:
        return super().question(), self.referee.turn, self.state.phase, self.editor.text

    def play_key(self, key: Key) -> None:
        key, phase = normalise_key(key), self.state.phase
        if phase == "result":
            self._result_key(key)
        elif self.is_watching():
            if key == "enter":
                self.seat_input.hurry()
        elif key == "a" and not self.host.allows_hints:
            self.message = NO_HINTS
        elif key == "a" and self._may_hint():
            self.give_hint()
        elif key == "escape" and self.retry:
            self.retry = None
        elif phase != "over":
            self.phase_key(key)

    def type_number(self, key: Key) -> int | None:
        """Add to the number being typed, and return it once Return is pressed."""
        if key == "enter" and self.editor.text:
            return int(self.editor.take())
        before = self.editor.text
        self.editor.press(key)
        if self.editor.text == before:
            self.message = "First type how many moves you need, and Return"
        return None

    def explain_calling(self, wording: str) -> None:
        """Say why a key did nothing before a bid. `wording` has a place for the buzzers."""
        if self.keyboard.seats:
            self.message = wording.format(self.keyboard.buzzers_in_words())
        else:
            self.message = "You are only watching"

    def _result_key(self, key: Key) -> None:
        if key == "enter":
            self.retry = None
            self.seat_input.go_on()
        elif key == "t":
            self.retry, self.step = self.fresh_attempt(), None
        elif key == " " and self.step is None:
            self._show_shortest()
        elif key == " ":
            self.step = None
        elif (key in _STEPS or isinstance(key, Click)) and (steps := self._steps_to_review()):
            by = 1 if isinstance(key, Click) else _STEPS[key]
            self.step = 0 if self.step is None else (self.step + by) % len(steps)

    def _show_shortest(self) -> None:
        if steps := self._steps_to_review():
            self.step = len(steps) - 1

    def _may_hint(self) -> bool:
        phases = self.referee.rules.thinking, "show"
        return self.host.allows_hints and self.state.phase in phases

    def give_hint(self) -> None:
        self.message, position = "", self.position()
        hints = self.hints()
        if hints is None:
            self._hint_awaited, self.message = position, "No route found yet; still looking"
        if not hints:
            return
        # A resumed game goes on after the hints that were paid for.
        hint = hints[min(max(len(self._hints_given), self.state.hints), len(hints) - 1)]
        if (position, hint) not in self._hints_given:  # A repeated hint is free.
            self._hints_given.append((position, hint))
            charged = self.referee.rules.charges_for_hints(self.state)
            if not self.retry and self.play(HINT) and charged and self.play(ADVICE):
                hint += f" (costs {counted(POINTS_PER_HINT, 'point')})"
        self.message = hint

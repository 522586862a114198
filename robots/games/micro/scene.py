"""The screen on which Micro Robots is played."""

from collections.abc import Sequence
from textwrap import wrap

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...ui.game_scene import GameHost
from ..tabletop.dialog import Button, Dialog, button, number_buttons
from ..tabletop.rules import counted
from ..tabletop.scene import BoardScene
from .board import CELLS
from .referee import MicroReferee
from .rules import MicroRulesV1, MicroState, spare_tiles
from .text import add_cell_key, is_cell_key
from .view import HeldTile, MicroView

_CLAIMS_TO_CLICK = range(1, 13)
_GIVE_UP = Button("p Return", "give up", ("backspace", "p", "enter"))  # p alone begins a pink cell.


class MicroScene(BoardScene[MicroReferee, MicroView, MicroState]):
    """Turns keys and clicks into the moves of Micro Robots: laying tiles, calls and routes."""

    def __init__(self, host: GameHost, referee: MicroReferee, view: MicroView) -> None:
        super().__init__(host, referee, view)
        self._rules = referee.rules
        # A second try follows the solo rules, which have no claim, no timer and no penalty.
        self.retry_rules = MicroRulesV1(self.match.setup._replace(options={"solo": True}))
        self._skipped = self._turns = 0  # these choose the held tile, and how it is turned

    def draw(self, frame: Frame) -> None:
        self.view.held_tile = self._held_tile() if self.state.phase == "lay" else None
        self.view.hinted = (
            self._rules.remaining_route(self.state)[1] if self.next_move_is_hinted else ""
        )
        super().draw(frame)

    def dialog(self) -> Dialog:
        dialog, state = super().dialog(), self.state
        layout = self.view.layout
        # Wrapped beforehand, the routes are kept whole, at the cost of the last buttons.
        if layout.panel and not layout.below:
            width = layout.panel.columns
            lines = [part for line in dialog.route_lines for part in wrap(line, width)]
            dialog = dialog._replace(route_lines=lines)
        if state.phase != "result" or self.prompt():
            return dialog
        if self.retry:
            return dialog._replace(news="")
        verdict = "" if self.step is None else f"{self.view.verdict(state)}."
        return dialog._replace(news=f"{verdict} {self.view.news(state)}".strip())

    def position(self) -> object:
        return self.state.route, self.state.claim

    def hints(self) -> list[str]:
        state = self.state
        route = self._rules.remaining_route(state)
        if not route:
            left = counted(state.claim + 1 - len(state.route))
            self.message = f"No route from here arrives in exactly {left}"
            return []
        step, length = f"Go to {route[1]} next", counted(len(route) - 1)
        if state.claim:
            return [step]
        if len(state.route) > 1:
            return [f"From here it takes {length}", step]
        return [f"The shortest route has {length}", step]

    def shortest_steps(self) -> Sequence[MicroState]:
        route, state = tuple(self._rules.shortest(self.state)), self.fresh_attempt()
        return [state._replace(route=route[: done + 1]) for done in range(len(route))]

    def shortest_in_words(self) -> str:
        route = self._rules.shortest(self.state)
        return f"Shortest ({len(route) - 1}): {' '.join(route)}"

    def fresh_attempt(self) -> MicroState:
        done = self.referee.state
        task = MicroState("show", (0,), board=done.board, start=done.start, route=(done.start,))
        return task._replace(round=done.round, target=done.target, via=done.via)

    def was_solved(self) -> bool:
        return self.state.verdict == "right"

    def mistake_is_marked(self) -> bool:
        return bool(self.state.forbidden)

    def moves_made(self) -> int:
        return len(self.state.route) - 1

    def call_out(self, seat: int, moves: int) -> None:
        if self.play_as(seat, f"buzz {seat}"):
            self.play_as(seat, f"claim {moves}")

    def phase_buttons(self) -> Sequence[Button]:
        state = self.state
        if state.phase == "lay":
            side = [] if state.tiles else [button("s", "other side")]
            choose = [button("t", "turn"), button("n", "next"), *side]
            return [button(" ", "lay it"), button("enter", "all at random"), *choose]
        if state.phase == "think":
            seats, buzzer = self._rules.seats, self.keyboard.buzzer_of
            buzzers = (button(buzzer(seat), seats[seat].name[:9]) for seat in self.keyboard.seats)
            return [*buzzers, button("p", "pass")]
        if state.phase == "announce":
            return number_buttons(_CLAIMS_TO_CLICK)
        if self._may_lift():
            return [button("l", "lay the tiles"), _GIVE_UP]
        return [_GIVE_UP] if state.claim else [button("z", "back"), _GIVE_UP]

    def _may_lift(self) -> bool:
        return not self.retry and self._rules.may_lift(self.state)

    def phase_key(self, key: Key) -> None:
        phase = self.state.phase
        if phase == "lay":
            self._lay_key(key)
        elif phase == "think":
            self._think_key(key)
        elif phase == "show":
            self._route_key(key)
        elif (moves := self.type_number(key)) is not None:
            self.play(f"claim {moves}")

    def _held_tile(self) -> HeldTile:
        left = spare_tiles(self.state)
        return HeldTile(left[self._skipped % len(left)], self._turns)

    def _lay_key(self, key: Key) -> None:
        tiles: list[Key] = [f"tile {tile}" for tile in spare_tiles(self.state)]
        if key in tiles:
            self._skipped, self._turns = tiles.index(key), 0
        elif key == " " or isinstance(key, Click):
            self.play("lay {} {}".format(*self._held_tile()))
            self._skipped = self._turns = 0
        elif key == "s":
            self.play(f"side {'B' if self.state.side == 'A' else 'A'}")
        elif key in ("n", "down", "up"):
            self._skipped += -1 if key == "up" else 1
        elif key in ("t", "right", "left"):
            self._turns = (self._turns + (-1 if key == "left" else 1)) % 4
        elif key == "enter":
            self.play("shuffle")
        else:
            self.message = "The tiles come first. Return lays them all."

    def _think_key(self, key: Key) -> None:
        on_board = isinstance(key, Click)
        seat = self.keyboard.lone_seat if on_board else self.keyboard.seat_buzzing(key)
        if key == "p":
            self.pass_round()
        elif seat is not None:
            self.play_as(seat, f"buzz {seat}")
        else:
            self.explain_calling("Buzz first with {}, and then say how many moves.")

    def _route_key(self, key: Key) -> None:
        typed, self.editor.text = self.editor.text, ""
        if isinstance(key, Click):
            if (index := self.view.renderer.geometry.index_at(key)) is not None:
                self.play(f"go {self.state.board[index]}")
        elif key == "enter" and typed == "P":
            self.give_up()
        elif key == "l" and self._may_lift():
            self.play("lift")
        elif key == "z":
            self.play("back")
        elif is_cell_key(key):
            typed = add_cell_key(typed, key)
            if typed in CELLS:
                self.play(f"go {typed}")
            else:
                self.editor.text = typed
        elif key == " ":
            self.editor.text = typed
        elif key not in ("backspace", "left", "escape"):
            self.message = "Type a colour and a number, as in W6, or click a cell."

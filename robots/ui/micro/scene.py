"""Playing Micro Robots."""

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...games.base import SetupError
from ...games.micro.board import COLOURS, parse_cell
from ...games.micro.rules import State
from ...records.referees.micro import MicroReferee
from ..game_scene import Host
from ..table.scene import TableScene
from .view import MicroView


class MicroScene(TableScene[MicroReferee, MicroView]):
    def __init__(self, host: Host, referee: MicroReferee, view: MicroView) -> None:
        super().__init__(host, referee, view)
        self._skipped = self._turns = 0  # the tile in hand

    @property
    def _state(self) -> State:
        return self.referee.state

    def _tile_in_hand(self) -> int:
        left = [tile for tile in range(4) if tile not in dict(self._state.tiles)]
        return left[self._skipped % len(left)]

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        if self._state.phase == "lay":
            self.view.draw_tile(frame, self._state, self._tile_in_hand(), self._turns)

    def prompt(self) -> str:
        return super().prompt() or self.view.prompt(self._state) + self.typed.upper()

    def hints(self) -> list[str]:
        route = self.referee.rules.shortest(self._state)
        return [
            f"The shortest route has {len(route) - 1} moves",
            f"It begins {route[0]} {route[1]}",
        ]

    def phase_key(self, key: Key) -> None:
        phase = self._state.phase
        if phase == "lay":
            self._lay_key(key)
        elif phase == "announce":
            if (moves := self.type_number(key)) is not None:
                self.play(f"claim {moves}")
        elif phase == "show":
            self._route_key(key)
        elif key == "p":
            self.referee.stop_thinking()
        elif (seat := self.buzzer(key)) is not None:
            self.play_as(seat, f"buzz {seat}")

    def _lay_key(self, key: Key) -> None:
        if key == "s":
            self.play(f"side {'B' if self._state.side == 'A' else 'A'}")
        elif key in ("n", "down", "up"):
            self._skipped += 1
        elif key in ("t", "right", "left"):
            self._turns = (self._turns + 1) % 4
        elif key == " " or isinstance(key, Click):
            self.play(f"lay {self._tile_in_hand()} {self._turns}")
            self._skipped = self._turns = 0
        elif key == "enter":
            self.play("shuffle")

    def _route_key(self, key: Key) -> None:
        if isinstance(key, Click):
            if cell := self.view.cell_at(key, self._state):
                self.play(f"go {cell}")
        elif key == "enter" and self.typed == "p":  # A lone p is pass, not the start of pink.
            self.play("pass")
        elif key in ("backspace", "left") and self.typed:
            self.typed = ""
        elif key == "z":
            self.typed = ""
            self.play("back")
        elif key.upper() in (*COLOURS, *"123456"):
            self.typed += key
            if len(self.typed) == 2:
                typed, self.typed = self.typed, ""
                try:
                    self.play(f"go {parse_cell(typed)}")
                except SetupError:
                    self.message = "Type a colour and a number, as in W6"

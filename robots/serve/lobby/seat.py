"""One seat's screen and keys at a shared table."""

from typing import Any

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...engine.rules import Mover, Refused
from ...games.tabletop.dialog import HELP_BUTTON, Button, Dialog, button
from ...games.tabletop.rules import counted
from ...games.tabletop.scene import BoardScene
from ...games.tabletop.seat_input import KeyboardSeats, SeatInput
from ...ui.scene import Size, normalise_key
from ..context import Guest
from .host import KEYS_AT_ANY_TIME, SharedHost
from .lobby import Lobby
from .shared_game import Live, Player, Stage, names
from .table import Table


def table_news(table: Table) -> str:
    """What the table has to say, beyond what the game does."""
    parts = [f"Away: {names(table.away)}"] if table.away and not table.is_over else []
    if gone := [player for player in table.players if not player.code]:
        parts.append(f"Left the table: {names(gone)}")
    if (seconds := table.seconds_left()) is not None:
        at_result = table.referee.state.phase == "result"
        parts.append(f"Going on in {seconds}s" if at_result else f"{seconds}s left")
    return ". ".join(parts)


class SeatScene(Live, SeatInput):
    """The game's own scene is inside it, and reaches the match only through this chair."""

    mouse = shared = True

    def __init__(self, lobby: Lobby, table: Table, player: Player, guest: Guest) -> None:
        self._lobby, self._table, self._player, self._code = lobby, table, player, guest.code
        self._seat, self._referee = table.players.index(player), table.referee
        host = SharedHost(lobby, guest, table.game)
        self._view = table.game.view(self._referee.rules, host.display.abilities)
        self._view.keyboard = KeyboardSeats(self._referee.rules.seats, only=[self._seat])
        inner = table.game.scene(host, self._referee, self._view)
        assert isinstance(inner, BoardScene)
        self._inner: BoardScene[Any, Any, Any] = inner
        inner.seat_input = self

    def stamp(self) -> object:
        return self._table.stamp()

    def needs(self, screen: Size) -> Size:
        return self._inner.needs(screen)

    def deadline(self) -> float | None:
        return self._inner.deadline()

    def advance(self, now: float) -> None:
        self._inner.clock = now
        self._inner.catch_up()

    def draw(self, frame: Frame) -> None:
        self._inner.catch_up()
        self._view.task_hidden = self._table.is_veiled
        self._inner.draw(frame)
        self.drawn = self.stamp()

    def play(self, seat: Mover, move: str) -> None:
        if seat != self._seat:
            raise Refused("That is not your move")
        self._table.play(self._player, move)

    def go_on(self) -> None:
        self._table.ready.add(self._player)

    stop_thinking = go_on

    def hurry(self) -> None:
        """Everyone watches a demonstration at the same pace."""

    @property
    def _is_thinking(self) -> bool:
        return bool(self._referee.state.phase == self._referee.rules.thinking)

    def press(self, key: Key) -> None:
        inner = self._inner
        inner.catch_up()
        clicked = self._view.button_at(key) if isinstance(key, Click) else None
        if clicked and len(clicked.keys) == 1:
            key = clicked.keys[0]
        command = normalise_key(key)
        if inner.is_asking_to_quit or command in KEYS_AT_ANY_TIME or self._table.is_over:
            inner.press(key)
        elif self._table.delay:
            if command == "enter" and self._table.stage is Stage.REGATHERING:
                self.go_on()
        elif self._is_thinking and inner.retry:
            self._try_key(key)
        elif self._is_thinking and command == "t":
            self._begin_try()
        else:
            inner.press(key)
        self._lobby.wake()

    def _begin_try(self) -> None:
        inner = self._inner
        inner.retry, inner.editor.text, inner.message = inner.fresh_attempt(), "", ""

    def _try_key(self, key: Key) -> None:
        inner, command = self._inner, normalise_key(key)
        moves, arrived = inner.moves_made(), inner.state.phase == "result"
        if command == "t":
            self._begin_try()
        elif command == "escape" or inner.keyboard.seat_buzzing(command) is not None:
            inner.retry = None
            inner.press(key)
        elif not arrived:
            inner.press(key)
            if inner.state.phase == "result" and not inner.was_solved():
                inner.retry = None
        elif command == "enter":
            inner.retry, inner.message = None, ""
            inner.call_out(self._seat, moves)

    def adjust_dialog(self, dialog: Dialog) -> Dialog:
        table = self._table
        if table.is_over:
            return dialog if self._referee.state.phase == "over" else _ended(dialog)
        code = Button("", f"Code {self._code} ", ())
        if table.delay:
            may_go_on = table.stage is Stage.REGATHERING and self._player not in table.ready
            go_on = [button("enter", "play on now")] * may_go_on
            return Dialog(table.delay, buttons=[*go_on, code, HELP_BUTTON])
        if self._is_thinking and self._inner.retry:
            dialog = self._dialog_of_try(dialog)
        elif self._is_thinking and not any(each.keys == ("escape",) for each in dialog.buttons):
            dialog = dialog._replace(
                buttons=[*dialog.buttons[:2], button("t", "try"), *dialog.buttons[2:]]
            )
        news = [dialog.news.rstrip("."), table_news(table)]
        if self._player in table.ready and table.not_ready:
            news[0] = f"Waiting for {names(table.not_ready)}"
        # The code is worth more than the buttons that lead away.
        own = [each for each in dialog.buttons[:-1] if each.keys not in (("o",), ("q",))]
        rest = [each for each in dialog.buttons if each not in own]
        return dialog._replace(news=". ".join(filter(None, news)), buttons=[*own, code, *rest])

    def _dialog_of_try(self, dialog: Dialog) -> Dialog:
        inner, stop = self._inner, button("escape", "stop")
        call = button(inner.keyboard.buzzer_of(self._seat), "call out")
        if inner.state.phase != "result":
            prompt = dialog.prompt.replace("Just for fun", "In private")
            usual = (each for each in dialog.buttons if each.keys[0] != "p")  # Nothing is given up.
            return dialog._replace(prompt=prompt, buttons=[call, *usual])
        moves = inner.moves_made()
        buttons = [button("enter", f"call {moves}"), button("t", "again"), stop, HELP_BUTTON]
        prompt = f"In private: {counted(moves)}. Return calls it"
        return Dialog(prompt, inner.message, dialog.route_lines, buttons)


def _ended(dialog: Dialog) -> Dialog:
    return Dialog(
        "The match was ended. Press Return", "", dialog.route_lines, [button("enter", "go on")]
    )

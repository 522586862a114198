"""The scenes of a player in a shared game. Each wraps the game's own scene."""

from typing import Any

from ...crt import Frame, Style
from ...crt.input.keys import Key
from ...crt.widgets.pages import Page, Pager
from ...crt.widgets.prompt import put_prompt
from ...crt.widgets.scene import Display, Size, first_fitting, fits, normalise_key
from ...crt.widgets.theme import CYAN, Theme
from ...engine.jobs import LOCAL_RUNNER
from ...engine.rules import Mover, Refused
from ...games.tabletop.dialog import HELP_BUTTON, Button, Dialog, button
from ...games.tabletop.rules import counted
from ...games.tabletop.scene import BoardScene
from ...games.tabletop.seat_input import KeyboardSeats, SeatInput
from ...menu.instructions import game_help
from ...ui.game import AnyGame
from ...ui.game_scene import NOT_SAVED, GameScene
from ...ui.key_layout import KeyLayout
from ..context import BaseVisit
from ..dialogs import has_mouse
from ..overlay import draw_overlay
from .lobby import Lobby
from .shared_games import (
    TIMEOUTS,
    LiveScene,
    Player,
    PlayStage,
    Race,
    SharedGame,
    SharedMatch,
    Standing,
    names,
)

_KEYS_AT_ANY_TIME = ("?", "q", "o", "tab")
_AT_A_TABLE = f"""\
At a shared table, the clock runs while you read this. There are no hints, and nobody can be \
hurried. A pass, or the next round, waits for all who are here. Where the game has no clock, you \
have {TIMEOUTS.thinking:g} seconds to think, {TIMEOUTS.showing:g} to show a route, and \
{TIMEOUTS.result:g} for a result.

t         try a route in private; once it arrives, Return calls it
"""
_IN_A_RACE = f"""\
In a race, everyone has the same deals and {TIMEOUTS.race / 60:g} minutes, which run while you \
read this. The best score wins. There are no hints.

"""
_COMMON = """\
o         the menu; your seat is held
q         leave for good
If you are cut off, come back and enter the code {}.
"""


def show_instructions(visit: BaseVisit, game: AnyGame) -> None:
    ours = (_IN_A_RACE if game.seats == 1 else _AT_A_TABLE) + _COMMON.format(visit.code)
    text = f"{game.title}\n\n{ours}\n{game_help(game, hints=False, keys=visit.keys)}"
    visit.scenes.append(Pager(text, visit.close_top, visit.display))


class _PlayerScene(LiveScene):
    """A player's scene in a shared game, which wraps the game's own scene and acts as its host."""

    allows_hints = False
    _inner: GameScene[Any, Any]

    def __init__(self, lobby: Lobby, shared: SharedGame, visit: BaseVisit) -> None:
        self._lobby, self._shared, self._player = lobby, shared, shared.player_of(visit)
        self._visit, self.display = visit, visit.display

    @property
    def keys(self) -> KeyLayout:
        return self._visit.keys

    def takes_extra_key(self, key: str) -> bool:
        return self._inner.takes_extra_key(key)

    def snapshot(self) -> object:
        return self._shared.snapshot()

    def needs(self, screen: Size) -> Size:
        return self._inner.needs(screen)

    def spare_row(self, frame: Frame) -> int | None:
        return self._inner.spare_row(frame)

    def question(self) -> object:
        return self._inner.question(), self._shared.stage, self._shared.is_over

    def press(self, key: Key) -> None:
        command, shared = normalise_key(key), self._shared
        if self._inner.asked or command in _KEYS_AT_ANY_TIME or shared.is_over:
            self._inner.press(key)
        elif not shared.wait_message:
            self._press_in_play(key)
        elif command == "enter" and shared.stage is PlayStage.REJOINING:
            shared.ready.add(self._player)
        self._lobby.wake()

    def _press_in_play(self, key: Key) -> None:
        self._inner.press(key)

    def show_instructions(self) -> None:
        show_instructions(self._visit, self._shared.game)

    def show_menu(self) -> None:
        self._lobby.leave_game(self._visit)
        self._visit.go_home()

    def save_score(self) -> None:
        """Shared games are not entered in the score table."""

    def take_over(self) -> None:
        """A shared game is never a demonstration, so there is nothing to take over."""

    def finish(self) -> None:
        self.quit()

    def quit(self) -> None:
        self._lobby.leave_game(self._visit, for_good=True)
        self._visit.go_home()


def match_status(shared: SharedMatch) -> str:
    """Who is away, has left or cannot see the game, and any countdown."""
    parts = [f"Away: {names(shared.away)}"] if shared.away and not shared.is_over else []
    if gone := [player for player in shared.players if not player.code]:
        parts.append(f"Left the table: {names(gone)}")
    if news := shared.size_news:
        parts.append(news)
    if (seconds := shared.seconds_left()) is not None:
        at_result = shared.referee.state.phase == "result"
        parts.append(f"Going on in {seconds}s" if at_result else f"{seconds}s left")
    return ". ".join(parts)


class SeatScene(_PlayerScene, SeatInput):
    """A player's scene in a shared match. It is also the `SeatInput` through which they move.

    It allows only that seat's moves, and adds the private try.
    """

    shared = True
    _inner: BoardScene[Any, Any, Any]
    _shared: SharedMatch

    def __init__(self, lobby: Lobby, shared: SharedMatch, visit: BaseVisit) -> None:
        super().__init__(lobby, shared, visit)
        self._seat, self._referee = shared.players.index(self._player), shared.referee
        self._view = shared.game.view(self._referee.rules, self.display.abilities)
        self._view.keyboard = KeyboardSeats(self._referee.rules.seats, only=[self._seat])
        inner = shared.game.scene(self, self._referee, self._view)
        assert isinstance(inner, BoardScene)
        self._inner = inner
        inner.seat_input = self

    def deadline(self) -> float | None:
        return self._inner.deadline()

    def advance(self, now: float) -> None:
        self._inner.clock = now
        self._inner.catch_up()

    def draw(self, frame: Frame) -> None:
        self._inner.catch_up()
        self._view.task_hidden = self._shared.is_task_hidden
        self._inner.draw(frame)
        self.drawn_snapshot = self.snapshot()

    def play(self, seat: Mover, move: str) -> None:
        if seat != self._seat:
            raise Refused("That is not your move")
        self._shared.play(self._player, move)

    def has_save_failed(self) -> bool:
        return self._shared.has_save_failed

    def go_on(self) -> None:
        self._shared.ready.add(self._player)

    stop_thinking = go_on

    def hurry(self) -> None:
        """Do nothing: everyone watches a computer's route at the same pace."""

    @property
    def _is_thinking(self) -> bool:
        return bool(self._referee.state.phase == self._referee.rules.thinking)

    def press(self, key: Key) -> None:
        self._inner.catch_up()
        super().press(key)

    def _press_in_play(self, key: Key) -> None:
        if self._is_thinking and normalise_key(key) == "t":
            inner = self._inner
            inner.retry, inner.editor.text, inner.message = inner.fresh_attempt(), "", ""
        elif self._is_thinking and self._inner.retry:
            self._try_key(key)
        else:
            self._inner.press(key)

    def _try_key(self, key: Key) -> None:
        inner, command = self._inner, normalise_key(key)
        moves, arrived = inner.moves_made(), inner.state.phase == "result"
        if command == "escape" or inner.keyboard.seat_buzzing(command) is not None:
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
        shared = self._shared
        if shared.is_over:
            if self._referee.state.phase == "over":
                return dialog
            prompt = "The match was ended. Press Return"
            return Dialog(prompt, "", dialog.route_lines, [button("enter", "go on")])
        code = Button("", f"Code {self._visit.code} ", ())
        if shared.wait_message:
            may_go_on = shared.stage is PlayStage.REJOINING and self._player not in shared.ready
            go_on = [button("enter", "play on now")] if may_go_on else []
            return Dialog(shared.wait_message, buttons=[*go_on, code, HELP_BUTTON])
        if self._is_thinking and self._inner.retry:
            dialog = self._try_dialog(dialog)
        elif self._is_thinking and not any(each.keys == ("escape",) for each in dialog.buttons):
            buttons = [*dialog.buttons[:2], button("t", "try"), *dialog.buttons[2:]]
            dialog = dialog._replace(buttons=buttons)
        news = [dialog.news.rstrip("."), match_status(shared)]
        if self._player in shared.ready and shared.not_ready:
            news[0] = f"Waiting for {names(shared.not_ready)}"
        # The code goes before the menu, quit and help buttons, which are dropped first for room.
        own = [each for each in dialog.buttons[:-1] if each.keys not in (("o",), ("q",))]
        rest = [each for each in dialog.buttons if each not in own]
        return dialog._replace(news=". ".join(filter(None, news)), buttons=[*own, code, *rest])

    def _try_dialog(self, dialog: Dialog) -> Dialog:
        inner, stop = self._inner, button("escape", "stop")
        call = button(inner.keyboard.buzzer_of(self._seat), "call out")
        if inner.state.phase != "result":
            prompt = dialog.prompt.replace("Just for fun", "In private")
            usual = (each for each in dialog.buttons if "p" not in each.keys)  # A try has no pass.
            return dialog._replace(prompt=prompt, buttons=[call, *usual])
        moves = inner.moves_made()
        buttons = [button("enter", f"call {moves}"), button("t", "again"), stop, HELP_BUTTON]
        prompt = f"In private: {counted(moves)}. Return calls it"
        return Dialog(prompt, inner.message, dialog.route_lines, buttons)


def _time_left_text(race: Race) -> str:
    minutes, seconds = divmod(race.seconds_left(), 60)
    return f"{minutes}:{seconds:02}"


def _status_of(standing: Standing) -> str:
    if standing.out:
        return "out"
    if standing.player.is_screen_too_small:
        return "too small"
    return "" if standing.player.visit else "away"


def draw_standings(
    frame: Frame, display: Display, race: Race, prompt: str, own: Player | None = None
) -> None:
    """For a watcher, who has no `own` row, a click on a racer presses that racer's number."""
    standings = race.standings()
    status = "the race is over" if race.is_over else f"{_time_left_text(race)} left"
    title = f"{race.game.title}: {status}"
    if race.has_save_failed:
        prompt = f"{NOT_SAVED}. {prompt}"
    page = Page(frame, Theme(display.abilities), title, len(standings) + 1, [prompt])
    page.put(0, 0, f"    Name   Score {race.game.level_name:>6}", page.quiet)
    for row, each in enumerate(standings, 1):
        result = "wins" if each.rank == 1 else ""
        state = result if race.is_over else _status_of(each)
        line = f"{each.rank:2} {each.player.name:5}{each.score:7}{each.level:7}  {state}"
        if each.player is own:
            page.highlight(row, f">{line}")
        else:
            page.put(row, 1, line)
        if own is None:
            number = race.players.index(each.player) + 1
            frame.add_button(page.top + row, 0, frame.columns, str(number))


class RaceScene(_PlayerScene):
    """A racer's scene: their own game with a line of standings, and then the full standings."""

    redraw_key = "r"
    _shared: Race

    def __init__(self, lobby: Lobby, race: Race, visit: BaseVisit) -> None:
        super().__init__(lobby, race, visit)
        game, match = race.game, race.match_of(self._player)
        self._finished = match.over
        self._theme = Theme(self.display.abilities)
        # A race has no hints and no fair dealing, so its referees run no background jobs.
        referee = game.referee(match, False, LOCAL_RUNNER)
        inner = game.scene(self, referee, game.view(match.rules, self._theme.abilities))
        assert isinstance(inner, GameScene)
        self._inner = inner
        inner.draws_buttons = not has_mouse(self.display)

    @property
    def _is_done(self) -> bool:
        """Whether to show the standings. A player who is caught first sees the last position."""
        match = self._inner.match
        return self._finished or (match.ended and not match.rules.is_over(match.state))

    def finish(self) -> None:
        self._finished = True

    def deadline(self) -> float | None:
        return None if self._is_done or self._shared.wait_message else self._inner.deadline()

    def advance(self, now: float) -> None:
        self._inner.clock = now
        if not self._is_done:
            self._inner.advance(now)

    def draw(self, frame: Frame) -> None:
        self.drawn_snapshot = self.snapshot()
        if self._is_done:
            self.click_key = "enter"
            prompt = "Press Return" if self._shared.is_over else "The others race on; q leaves"
            draw_standings(frame, self.display, self._shared, prompt, self._player)
            return
        room = frame.rows - 1, frame.columns
        has_room = fits(self._inner.needs(room), room)
        field = Frame(*room) if has_room else self.display.frame()
        self._inner.draw(field)
        draw_overlay(field, self._inner, self._visit.code)
        frame.paste(0, 0, field)
        frame.cursor, frame.cursor_hidden = field.cursor, field.cursor_hidden
        style = Style.PLAIN if self._theme.abilities.slow else self._theme.solid(CYAN)
        # With no row to spare, the line lies on the field's top wall.
        row, width = frame.rows - 1 if has_room else 0, frame.columns - 1
        mark = f"{NOT_SAVED}  " if self._shared.has_save_failed else ""
        put_prompt(frame, row, 0, (mark + self._status_line(width - len(mark))).ljust(width), style)

    def _status_line(self, width: int) -> str:
        race = self._shared
        if race.wait_message:
            now = "; Return goes on" if race.stage is PlayStage.REJOINING else ""
            return first_fitting(width, race.wait_message + now, race.wait_message)
        if race.size_news:
            return first_fitting(width, f"{_time_left_text(race)}  {race.size_news}")
        everyone = race.standings()
        near = [each for n, each in enumerate(everyone) if n < 2 or each.player is self._player]
        whole, brief = (
            "  ".join([_time_left_text(race), *map(self._standing_text, shown)])
            for shown in (everyone, near)
        )
        return first_fitting(width, whole, brief)

    def _standing_text(self, each: Standing) -> str:
        mark = ">" if each.player is self._player else ""
        return f"{mark}{each.rank}.{each.player.name} {each.score} {_status_of(each)}".rstrip()

    def question(self) -> object:
        return super().question(), self._is_done

    def press(self, key: Key) -> None:
        command = normalise_key(key)
        if not self._is_done:
            super().press(key)
        elif command == "q" or (command == "enter" and self._shared.is_over):
            self.quit()

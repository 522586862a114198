"""What the board games' views share: a board as large as fits, a side panel and a dialog."""

import textwrap
from abc import abstractmethod
from collections.abc import Mapping
from typing import Generic

from ...crt import Frame, Style
from ...crt.draw.abilities import Abilities
from ...crt.widgets.scene import Size
from ...crt.widgets.theme import GREY, RED, YELLOW, Theme
from ...ui.board_editor import RenderersFor
from ...ui.game_scene import View
from .dialog import Dialog, draw_dialog
from .layout import DIALOG_ROWS, Area, arrange
from .rules import PERFECT_POINTS, RulesType, State, counted
from .seat_input import KeyboardSeats

_NARROWEST_SCREEN = 51
_NAME_WIDTH = 9
_HURRY_SECONDS = 10


class BoardView(View[State], Generic[RulesType, State]):
    """The base of a board game's view. It lays out the screen, and draws all but the board."""

    title: str
    how_to_call: str  # the prompt while everyone thinks, with a place for this keyboard's buzzers

    def __init__(self, rules: RulesType, abilities: Abilities, renderers_for: RenderersFor) -> None:
        self.rules = rules
        self.theme = Theme(abilities)
        self.keyboard = KeyboardSeats(rules.seats)
        self.task_hidden = False  # set by the server until every player's screen has the board
        self.heading = ""  # replaces the count of solo puzzles
        self._renderers = renderers_for(self.theme)
        self._lay_out(self.needs((0, 0)))

    def _lay_out(self, screen: Size) -> None:
        self.layout = arrange(screen, [each.size for each in self._renderers])
        self.renderer = self._renderers[self.layout.size_index]

    @abstractmethod
    def draw_board(self, frame: Frame, state: State) -> None:
        """Draw the board with `self.renderer`, in a frame of its size."""

    @abstractmethod
    def task(self, state: State) -> str:
        """What this round asks for."""

    @abstractmethod
    def route_lines(self, state: State) -> list[str]:
        """The route so far, in words."""

    @abstractmethod
    def phase_prompt(self, state: State) -> str:
        """The prompt in a phase that `prompt` does not word itself."""

    @abstractmethod
    def verdict(self, state: State) -> str:
        """How a round ended, and who gained or lost by it."""

    def news(self, state: State) -> str:
        """A remark on the state, such as why a route has failed; empty if there is none."""
        return ""

    def seat_notes(self, state: State) -> Mapping[int, str]:
        """A word beside some seats, such as a bid."""
        return {}

    def draw_extras(self, frame: Frame, area: Area, state: State) -> int:
        """Add to the panel below the task, and return the rows used."""
        return 0

    def needs(self, screen: Size) -> Size:
        rows, columns = self._renderers[-1].size
        return rows + DIALOG_ROWS, max(columns, _NARROWEST_SCREEN)

    def draw(self, frame: Frame, state: State, message: str = "") -> None:
        dialog = Dialog(message or self.prompt(state), self.news(state), self.route_lines(state))
        self.present(frame, state, state, dialog)

    def present(self, frame: Frame, state: State, on_board: State, dialog: Dialog) -> None:
        """Draw the whole screen.

        `on_board` differs from `state` while a finished round is stepped through or tried again.
        """
        self._lay_out(frame.size)
        layout, board = self.layout, Frame(*self.renderer.size)
        self.draw_board(board, on_board)
        frame.paste(layout.board.top, layout.board.left, board)
        frame.add_canvas(*layout.board)
        area = layout.below
        if layout.panel:
            rest = self._draw_panel(frame, layout.panel, state)
            area = area or rest
        assert area is not None
        if not layout.panel:
            for line in (self._task_shown(state), self._standings_in_a_line(state)):
                frame.put(area.top, area.left, line[: area.columns])
                area = area.after(1)
        if (seconds := self.rules.seconds_left(state)) is not None and not layout.panel:
            dialog = dialog._replace(prompt=f"{seconds}s  {dialog.prompt}")
        draw_dialog(frame, area, dialog, self.theme)

    def prompt(self, state: State) -> str:
        if state.phase == "over":
            return f"{self._outcome(state)}. Press Return"
        if state.phase == "result":
            return f"{self.verdict(state)}. Press Return"
        if state.phase != self.rules.thinking:
            return self.phase_prompt(state)
        if self.keyboard.seats:
            return self.how_to_call.format(self.keyboard.buzzers_in_words())
        computers = all(seat.level for seat in self.rules.seats)
        return f"The {'computers' if computers else 'players'} are thinking"

    def _outcome(self, state: State) -> str:
        if self.rules.solo:
            return f"You scored {state.points} of {state.round * PERFECT_POINTS}"
        seats = zip(self.rules.seats, state.chips, strict=True)
        names = [seat.name for seat, chips in seats if chips == max(state.chips)]
        return f"{'Winner' if len(names) == 1 else 'Winners'}: {', '.join(names)}"

    def _task_shown(self, state: State) -> str:
        return "Get ready" if self.task_hidden else self.task(state)

    def _progress(self, state: State) -> str:
        if not state.round:
            return ""
        solo = self.heading or f"Puzzle {state.round} of {self.rules.goal}"
        return solo if self.rules.solo else f"Round {state.round}"

    def _standings_in_a_line(self, state: State) -> str:
        if self.rules.solo:
            score = f"Score {state.points}" if self.rules.scored else ""
            return f"{self._progress(state)}  {score}".strip()
        seat_notes = self.seat_notes(state)
        seats = (
            f"{seat.name[:_NAME_WIDTH]} {state.chips[number]} {seat_notes.get(number, '')}".strip()
            for number, seat in enumerate(self.rules.seats)
        )
        return ", ".join(seats)

    def _draw_panel(self, frame: Frame, area: Area, state: State) -> Area:
        """Draw the title, timer, task and standings, and return what is left of `area`."""
        heading = self.theme.tint(GREY) | Style.BOLD if self.theme.rich else Style.PLAIN
        frame.put(area.top, area.left, f"{self.title:^{area.columns}}", heading)
        frame.put(area.top + 1, area.left, self._progress(state))
        if (seconds := self.rules.seconds_left(state)) is not None:
            style = self.theme.solid(RED if seconds <= _HURRY_SECONDS else YELLOW)
            clock = f" {seconds}s left "
            frame.put(area.top + 1, area.left + area.columns - len(clock), clock, style)
        area = area.after(3)
        for line in textwrap.wrap(self._task_shown(state), area.columns):
            frame.put(area.top, area.left, line)
            area = area.after(1)
        standings = self._standings(state)
        # The extras get only the rows that the standings, and a dialog in the panel, do not need.
        kept = len(standings) + 1 + (0 if self.layout.below else DIALOG_ROWS + 1)
        room = area._replace(rows=max(0, area.rows - kept))
        area = area.after(self.draw_extras(frame, room, state) + 1)
        for row, line in enumerate(standings[: area.rows], area.top):
            frame.put(row, area.left, line[: area.columns])
        return area.after(len(standings) + 1)

    def _standings(self, state: State) -> list[str]:
        if self.rules.solo:
            return [f"Score: {counted(state.points, 'point')}"] if self.rules.scored else []
        lines, seat_notes = ["Key Player  Chips"], self.seat_notes(state)
        for number, seat in enumerate(self.rules.seats):
            mark = ">" if number == self.rules.seat_showing(state) else " "
            key, name = self.keyboard.buzzer_of(number).upper(), seat.name[:_NAME_WIDTH]
            chips = state.chips[number]
            lines.append(
                f"{mark}{key:3}{name:{_NAME_WIDTH}} {chips:2} {seat_notes.get(number, '')}"
            )
        return lines

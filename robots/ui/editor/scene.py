"""Editing a board: the panel, undoing, saving and leaving."""

import textwrap
from collections.abc import Sequence
from typing import Generic, NamedTuple

from ...crt import Click, CrtError, Frame, Style, Terminal
from ...crt.errors import printable
from ...crt.input.keys import Key
from ...games.base import Refused
from ..loop import Scene, Size, fits, folded
from ..pages import Pager
from .board_editor import Draft, Tool
from .document import Document

_PANEL_WIDTHS = range(22, 45)
_ROWS_BELOW = 6
_COMMON = Tool("s save", "s"), Tool("z undo", "z"), Tool("q quit", "q"), Tool("? for help", "?")
_ANSWERS = Tool("y save", "y"), Tool("n discard", "n"), Tool("c go back", "c")
_HELP = """\
s         save, whether or not the board is finished
z         undo
q         quit; Ctrl-C leaves at once, and keeps unsaved changes beside the file
"""


class _Area(NamedTuple):
    top: int
    left: int
    rows: int
    columns: int

    def holds(self, click: Click) -> bool:
        row, column = click.row - self.top, click.column - self.left
        return 0 <= row < self.rows and 0 <= column < self.columns


def _flowed(groups: Sequence[Sequence[Tool]], width: int) -> list[list[Tool]]:
    lines: list[list[Tool]] = []
    for group in groups:
        lines.append([])
        for tool in group:
            if lines[-1] and len("  ".join(each.label for each in (*lines[-1], tool))) > width:
                lines.append([])
            lines[-1].append(tool)
    return lines


class EditorScene(Scene, Generic[Draft]):
    mouse = True

    def __init__(
        self, title: str, document: Document[Draft], scenes: list[Scene], terminal: Terminal
    ) -> None:
        self._title, self._document, self._editor = title, document, document.editor
        self._scenes, self._terminal = scenes, terminal
        self._message = ""
        self._leaving = False
        self._board = _Area(0, 0, 0, 0)
        self._buttons: dict[_Area, str] = {}

    def needs(self, screen: Size) -> Size:
        rows, columns = self._editor.size((0, 0))
        beside = rows, columns + _PANEL_WIDTHS.start + 3
        return beside if fits(beside, screen) else (rows + _ROWS_BELOW, columns)

    def _lay_out(self, screen: Size) -> tuple[_Area, _Area]:
        """Where the board and the panel go."""
        room = screen[0], screen[1] - _PANEL_WIDTHS.start - 3
        rows, columns = self._editor.size(room)
        if not fits((rows, columns), room):
            rows, columns = self._editor.size((screen[0] - _ROWS_BELOW, screen[1]))
            return _Area(0, 0, rows, columns), _Area(rows, 0, screen[0] - rows, screen[1] - 1)
        width = min(screen[1] - columns - 3, _PANEL_WIDTHS[-1])
        top, left = (screen[0] - rows) // 2, (screen[1] - columns - width - 3) // 2
        panel = _Area(top, left + columns + 2, screen[0] - top, width)
        return _Area(top, left, rows, columns), panel

    def draw(self, frame: Frame) -> None:
        self._board, panel = self._lay_out(frame.size)
        top, left, *size = self._board
        board = Frame(*size)
        self._editor.draw(board, self._document.draft)
        frame.paste(top, left, board)
        frame.cursor = top + board.cursor[0], left + board.cursor[1]
        frame.cursor_hidden = board.cursor_hidden
        self._draw_panel(frame, panel)

    def _status(self) -> str:
        if self._leaving:
            return "Save your changes before leaving?"
        return self._message or self._editor.fault(self._document.draft) or "It is ready to play."

    def _draw_panel(self, frame: Frame, panel: _Area) -> None:
        document = self._document
        groups = [_ANSWERS] if self._leaving else [*self._editor.tools(document.draft), _COMMON]
        name = printable(document.path.name)[: panel.columns - 12]
        heading = [name + " (not saved)" * document.changed]
        status = textwrap.wrap(printable(self._status()), panel.columns)
        tools = _flowed(groups, panel.columns)
        if len(status) + len(tools) + 4 <= panel.rows:
            lines = [self._title, *heading, "", *status, ""]
        else:
            tools = _flowed([[tool for group in groups for tool in group]], panel.columns)
            tools = tools[2 - panel.rows :]
            lines = [*heading, *status][-(panel.rows - len(tools)) :]
        for row, line in enumerate(lines, panel.top):
            frame.write(row, panel.left, line, Style.BOLD * (line == self._title))
        self._buttons = {}
        for row, in_line in enumerate(tools, panel.top + len(lines)):
            column = panel.left
            for label, key in in_line:
                frame.put(row, column, label)
                frame.put(row, column, label.split()[0], Style.BOLD * bool(key))
                self._buttons[_Area(row, column, 1, len(label))] = key
                column += len(label) + 2

    def press(self, key: Key) -> None:
        key, self._message = folded(key), ""
        if isinstance(key, Click):
            click = key
            if self._board.holds(click):
                key = Click(click.row - self._board.top, click.column - self._board.left)
            else:
                key = next((own for area, own in self._buttons.items() if area.holds(click)), "")
        if self._leaving:
            self._answer(key)
        elif key == "s":
            self._save()
        elif key == "z":
            self._message = "" if self._document.undo() else "There is nothing to undo."
        elif key == "q" and self._document.changed:
            self._leaving = True
        elif key == "q":
            self._scenes.clear()
        elif key == "?":
            text = f"{self._title}\n\n{self._editor.help}{_HELP}"
            self._scenes.append(Pager(text, self._leave_help, self._terminal))
        elif key == "ctrl-l":
            self._terminal.redraw()
        elif key:
            try:
                self._document.change(self._editor.press(self._document.draft, key))
            except Refused as refusal:
                self._message = str(refusal)

    def _answer(self, key: Key) -> None:
        self._leaving = False
        if key == "n":
            self._document.discard()
        if key == "n" or (key == "y" and self._save()):
            self._scenes.clear()

    def _save(self) -> bool:
        try:
            self._document.save()
        except CrtError as error:
            self._message = f"Not saved: {error}"
            return False
        fault = self._editor.fault(self._document.draft)
        self._message = f"Saved. {fault or 'Quit, and you are told how to play it.'}"
        return True

    def _leave_help(self) -> None:
        self._scenes.pop()

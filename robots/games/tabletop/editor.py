"""The screen of the board editor, for either board game."""

from textwrap import wrap
from typing import Generic

from ...crt import CrtError, Frame, Style
from ...crt.errors import printable
from ...crt.input.keys import Key
from ...crt.widgets.pages import Pager
from ...crt.widgets.prompt import add_buttons
from ...crt.widgets.scene import Display, Scene, Size, normalise_key
from ...engine.rules import Refused
from ...ui.board_editor import Draft
from .dialog import Button, Dialog, draw_dialog
from .document import Document
from .layout import DIALOG_ROWS, Area, arrange

_PANEL_COLUMNS = 26  # the narrowest panel, with its margins
_COMMON = "s save", "z undo", "q quit", "? for help"
_ANSWERS = "y save", "n discard", "c go back"
_READY = "It is ready to play."
COMMON_HELP = """\
s         save, whether or not the board is finished
z         undo
q         quit; Ctrl-C leaves at once, and keeps unsaved changes beside the file
"""


def _button(tool: str) -> Button:
    cap, _, label = tool.partition(" ")
    return Button(cap, label, (cap,) if len(cap) == 1 else ())  # "arrows" is no one key.


class EditorScene(Scene, Generic[Draft]):
    """Shows a game's BoardEditor beside a panel of tools, and handles undo, save and quit."""

    def __init__(
        self, title: str, document: Document[Draft], scenes: list[Scene], terminal: Display
    ) -> None:
        self._title, self._document, self._editor = title, document, document.editor
        self._scenes, self._terminal = scenes, terminal
        self.pastable = self._editor.pastable
        self._message = ""
        self._leaving = False

    def needs(self, screen: Size) -> Size:
        rows, columns = self._editor.renderers[-1].size
        return rows + DIALOG_ROWS, columns

    def draw(self, frame: Frame) -> None:
        beside = frame.rows, frame.columns - _PANEL_COLUMNS
        above = frame.rows - DIALOG_ROWS, frame.columns
        sizes = (self._editor.largest(room).size for room in (beside, above, (0, 0)))
        layout = arrange(frame.size, sorted(sizes, reverse=True))
        top, left, rows, columns = layout.board
        # The tools need more rows than a game's dialog, so the panel runs to the last row.
        area = layout.panel._replace(rows=frame.rows - top) if layout.panel else layout.below
        assert area is not None
        self._draw_panel(frame, area, titled=layout.panel is not None)
        board = Frame(rows, columns)
        self._editor.renderer = self._editor.largest(board.size)
        self._editor.draw(board, self._document.draft)
        frame.paste(top, left, board)
        frame.add_canvas(*layout.board)
        if not self._leaving:
            frame.cursor = top + board.cursor[0], left + board.cursor[1]
            frame.cursor_hidden = board.cursor_hidden

    def _status(self) -> str:
        if self._leaving:
            return "Save your changes before leaving?"
        return self._message or self._editor.fault(self._document.draft) or _READY

    def _draw_panel(self, frame: Frame, area: Area, titled: bool) -> None:
        document = self._document
        if titled:
            frame.put(area.top, area.left, self._title[: area.columns], Style.BOLD)
            area = area.after(1)
        own = self._editor.tools(document.draft)
        # Below the board the last tools may not fit, so there save, undo and quit come first.
        tools = [*own, *_COMMON] if titled else [*_COMMON[:-1], *own, _COMMON[-1]]
        buttons = list(map(_button, _ANSWERS if self._leaving else tools))
        name, mark = printable(document.path.name), " (not saved)" if document.changed else ""
        room = area.columns - len(mark)
        name = name if len(name) <= room else f"{name[: room - 3]}..."
        frame.write(area.top, area.left, name + mark)
        # The buttons keep their places whatever the status is, so that clicks can follow quickly.
        below = area.after(3 if titled else 2)
        buttons_top = draw_dialog(frame, below, Dialog("", buttons=buttons), self._editor.theme)
        rows = range(area.top + 1 + titled, buttons_top)
        status = wrap(
            printable(self._status()), area.columns, max_lines=len(rows), placeholder="..."
        )
        for row, line in zip(rows, status, strict=False):
            frame.cursor = row, frame.write(row, area.left, line)
            add_buttons(frame, row, area.left, line)

    def press(self, key: Key) -> None:
        key, self._message = normalise_key(key), ""
        if self._leaving:
            self._answer(key)
        elif key == "s":
            self._save()
        elif key == "z":
            self._message = "" if self._document.undo() else "There is nothing to undo."
        elif key == "q" and self._document.changed:
            self._leaving = True
        elif key == "q":
            self._scenes.pop()
        elif key == "?":
            text = f"{self._title}\n\n{self._editor.help}{COMMON_HELP}"
            self._scenes.append(Pager(text, self._scenes.pop, self._terminal))
        else:
            try:
                self._document.change(self._editor.press(self._document.draft, key))
            except Refused as refusal:
                self._message = str(refusal)

    def _answer(self, key: Key) -> None:
        self._leaving = False
        if key == "n":
            self._document.discard()
        if key == "n" or (key == "y" and self._save()):
            self._scenes.pop()

    def _save(self) -> bool:
        try:
            self._document.save()
        except CrtError as error:
            self._message = f"Not saved: {error}".replace(str(self._document.path), "the file")
            return False
        self._message = f"Saved. {self._editor.fault(self._document.draft) or _READY}"
        return True

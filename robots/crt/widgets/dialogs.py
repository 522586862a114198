"""Scenes that ask for one answer: any key, yes or no, or a line of text."""

from collections.abc import Callable
from typing import NamedTuple

from ..draw.frame import Frame
from ..draw.row import blanks
from ..input.keys import Key
from .line_editor import LineEditor
from .pages import draw_message, text_width
from .scene import Display, Scene, first_fitting, normalise_key
from .theme import Theme

_ANSWERS = {"y": True, "n": False, "escape": None}
_ROOM_TO_TYPE = 20  # columns that a prompt leaves for a long answer


class DialogText(NamedTuple):
    """The text of a dialog: its title, its body, and the prompt on its last row."""

    title: str
    text: str
    prompt: str


class _Dialog(Scene):
    """A scene that shows a `DialogText`."""

    def __init__(self, display: Display, content: DialogText, done: Callable[..., object]) -> None:
        self._theme, self._content, self._done = Theme(display.abilities), content, done

    def draw(self, frame: Frame) -> None:
        draw_message(frame, self._theme, *self._content)


class Notice(_Dialog):
    """A message that calls `done` at any key or click."""

    click_key = " "

    def press(self, key: Key) -> None:
        self._done()


class Pause(Notice):
    """A notice that is only a prompt, on the last row of another frame."""

    def __init__(self, under: Frame, prompt: str, done: Callable[[], object]) -> None:
        self._under, self._prompt, self._done = under, prompt, done

    def draw(self, frame: Frame) -> None:
        row = frame.rows - 1
        frame.paste(0, 0, self._under)
        frame.set_row(row, blanks(frame.columns))
        frame.cursor = row, min(frame.write(row, 0, self._prompt), frame.columns - 1)


class YesNoQuestion(_Dialog):
    """A dialog that gives `done` True for y, False for n, or None for Esc."""

    def press(self, key: Key) -> None:
        if (key := str(normalise_key(key))) in _ANSWERS:
            self._done(_ANSWERS[key])


class TextField(Scene):
    """A dialog that asks for a line of text."""

    takes_text = True

    def __init__(
        self,
        display: Display,
        content: DialogText,
        editor: LineEditor,
        done: Callable[[str | None], str | None],
    ) -> None:
        """`done` is given the text, and may return a reason for refusing it. Esc gives it None."""
        self._theme, self._content, self._done = Theme(display.abilities), content, done
        self._editor = editor
        self._refusal = ""

    def draw(self, frame: Frame) -> None:
        title, text, label = self._content
        width = text_width(frame)
        room = width - min(self._editor.longest, _ROOM_TO_TYPE)
        prompt = first_fitting(room, f"{label}, then Return: ", f"{label}: ")
        draw_message(frame, self._theme, title, text, prompt, self._refusal, self._buttons(frame))
        row, column = frame.cursor  # The typed text is no part of the prompt, and names no key.
        style = frame.cell(row, min(column, frame.columns - 1)).style
        frame.cursor = row, frame.write(row, column, self._editor.tail(width - len(prompt)), style)

    def _buttons(self, frame: Frame) -> list[str]:
        """Rows of keys to click, for a subclass to offer."""
        return []

    def refuse(self, reason: str) -> None:
        """Show a reason that was not yet known when `done` returned."""
        self._refusal = reason

    def question(self) -> object:
        return self._editor.text

    def press(self, key: Key) -> None:
        if key == "enter":
            self._refusal = self._done(self._editor.text) or ""
        elif key == "escape":
            self._done(None)
        else:
            self._editor.press(key)

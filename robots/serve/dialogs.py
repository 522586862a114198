"""The dialogs that only the server has: a notice, and a short text field."""

import string
from collections.abc import Callable
from typing import NamedTuple

from ..crt import Frame
from ..crt.input.keys import Key
from ..crt.widgets.line_editor import LineEditor
from ..crt.widgets.pages import draw_message, text_width
from ..crt.widgets.scene import Display, Scene, first_fitting, normalise_key
from ..crt.widgets.theme import Theme

MOST_INITIALS = 3


class DialogText(NamedTuple):
    """The text of a dialog: its title, its body, and the prompt on its last row."""

    title: str
    text: str
    prompt: str


class Notice(Scene):
    """A message that calls `answered` at any key or click."""

    click_key = " "

    def __init__(self, display: Display, content: DialogText, answered: Callable[[], None]) -> None:
        self._display, self._content, self._answered = display, content, answered

    def draw(self, frame: Frame) -> None:
        draw_message(frame, Theme(self._display.abilities), *self._content)

    def press(self, key: Key) -> None:
        self._answered()


class ReturnNotice(Notice):
    """A message that interrupts play, and so takes only Return: other keys were for the game."""

    def press(self, key: Key) -> None:
        if normalise_key(key) == "enter":
            super().press(key)


class TextField(Scene):
    """A dialog that asks for a few capitals and digits, such as initials or a resume code."""

    pastable = string.ascii_letters + string.digits

    def __init__(
        self,
        display: Display,
        content: DialogText,
        length: int,
        done: Callable[[str], str | None],
        typed: str = "",
        if_empty: str = "",
    ) -> None:
        """`done` is given the text, and may return a reason for refusing it.

        Escape gives it "". So does Return alone, unless `if_empty` is a message to show instead.
        """
        self._if_empty = if_empty
        self._display, self._content, self._length, self._done = display, content, length, done
        self._editor = LineEditor(length, str.isalnum, offer=typed)
        self._refusal = ""

    def draw(self, frame: Frame) -> None:
        title, text, label = self._content
        if self._refusal:
            text += f"\n\n{self._refusal}"
        room = text_width(frame) - self._length
        prompt = first_fitting(room, f"{label}, then Return: ", f"{label}: ")
        draw_message(frame, Theme(self._display.abilities), title, text, prompt)
        row, column = frame.cursor  # The typed text is no part of the prompt, and names no key.
        style = frame.cell(row, min(column, frame.columns - 1)).style
        frame.cursor = row, frame.write(row, column, self._editor.text.upper(), style)

    def refuse(self, reason: str) -> None:
        """Show a reason that was not yet known when `done` returned."""
        self._refusal = reason

    def question(self) -> object:
        return self._editor.text

    def press(self, key: Key) -> None:
        key = normalise_key(key)
        if key == "enter" and self._if_empty and not self._editor.text:
            self._refusal = self._if_empty
        elif key == "enter":
            self._refusal = self._done(self._editor.take().upper()) or ""
        elif key == "escape":
            self._done("")
        else:
            self._editor.press(key)

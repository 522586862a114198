"""The form widget."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..draw.frame import Frame
from ..errors import CrtError
from ..input.keys import Key
from .line_editor import LineEditor
from .pages import Page, clip, text_width, wrap
from .scene import Display, Scene
from .theme import Theme

_STEPS = {"up": -1, "back_tab": -1, "down": 1, "tab": 1}


class Field(NamedTuple):
    """One labelled value of a form. It is a whole number if `number` is set or `value` is one."""

    label: str
    value: str | int = ""
    check: Callable[[Any], str | None] | None = None  # returns what is wrong with a value
    number: bool = False
    longest: int = 200

    def editor(self, text: str | None = None) -> LineEditor:
        """An editor of this text, or else of the value. Typing replaces a number, but no text."""
        if not isinstance(self.value, str | int):
            raise CrtError(f"the value of {self.label} must be a str or an int, not {self.value!r}")
        text = str(self.value) if text is None else text
        editor = LineEditor(max(self.longest, len(text)), offer=text)
        if not self._is_number():
            editor.replace(text)
        return editor

    def parse(self, text: str) -> str | int:
        return int(text) if self._is_number() else text.strip()

    def fault(self, text: str) -> str | None:
        """Why this text is refused, if it is."""
        if self._is_number() and not re.fullmatch(r"[-+]?\d+", text.strip()):
            return "Type a whole number."
        fault = self.check(self.parse(text)) if self.check else None
        if not isinstance(fault, str | None):
            raise CrtError(f"the check of {self.label} must return a message or None, not {fault}")
        return fault

    def _is_number(self) -> bool:
        return self.number or isinstance(self.value, int)


class Form(Scene):
    """A scene that edits fields in place, on several pages if need be, above an error line."""

    takes_text = True

    def __init__(
        self,
        display: Display,
        title: str,
        fields: Sequence[Field],
        done: Callable[[dict[str, Any] | None], None],
    ) -> None:
        """`done` is given the values by label once all have passed their checks. Esc gives None."""
        if not all(isinstance(field, Field) for field in fields):
            raise CrtError('a form takes a list of Fields, such as [Field("Name")]')
        if not fields or len({field.label for field in fields}) < len(fields):
            raise CrtError("a form needs at least one field, and a different label for each")
        self._theme, self._title, self._done = Theme(display.abilities), title, done
        self._rows = [(field, field.editor()) for field in fields]
        self._selected = 0
        self._error = ""

    def draw(self, frame: Frame) -> None:
        width, count = text_width(frame), len(self._rows)
        errors = wrap(self._error, width)[: frame.rows // 2]
        height = min(count, frame.rows - 2 - len(errors))
        first = self._selected // height * height
        action = "done" if self._selected == count - 1 else "next"
        prompt = [*errors, f"Esc cancels  Return: {action}"]
        place = f" ({self._selected + 1}/{count})" if height < count else ""
        page = Page(frame, self._theme, self._title + place, height, prompt)
        label_width = min(max(Frame.width_of(field.label) for field, _ in self._rows), width // 2)
        column = label_width + 2
        for line, (field, editor) in enumerate(self._rows[first : first + height]):
            page.put(line, 0, f"{clip(field.label, label_width)}:", page.keys)
            page.put(line, column, text := editor.tail(width - column))
            frame.add_button(page.top + line, 0, frame.columns, f"field {first + line}")
            if first + line == self._selected:
                frame.cursor = page.top + line, page.left + column + Frame.width_of(text)

    def press(self, key: Key) -> None:
        key, self._error = str(key), ""
        if key == "enter":
            self._accept()
        elif key == "escape":
            self._done(None)
        elif key in _STEPS:
            self._selected = (self._selected + _STEPS[key]) % len(self._rows)
        elif key.startswith("field "):  # from the button of a row
            self._selected = int(key.split()[1])
        else:
            self._rows[self._selected][1].press(key)

    def _accept(self) -> None:
        """Check this field and go to the next. The last one checks all, and ends the form."""
        is_last = self._selected == len(self._rows) - 1
        for index in range(len(self._rows)) if is_last else [self._selected]:
            field, editor = self._rows[index]
            if fault := field.fault(editor.text):
                self._selected, self._error = index, fault
                self._rows[index] = field, field.editor(editor.text)
                return
        if is_last:
            self._done({field.label: field.parse(editor.text) for field, editor in self._rows})
        else:
            self._selected += 1

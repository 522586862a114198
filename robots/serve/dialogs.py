"""The server's variants of the library's dialogs."""

import string
from collections.abc import Callable

from ..crt import Frame
from ..crt.input.keys import Key
from ..crt.widgets.dialogs import DialogText, Notice, TextField
from ..crt.widgets.line_editor import LineEditor
from ..crt.widgets.pages import text_width
from ..crt.widgets.scene import Display

MOST_INITIALS = 3
_KEYS_TO_CLICK = string.ascii_uppercase + string.digits
_KEYS_IN_A_ROW = 9
_ROWS_FOR_GAPS = 20  # From this height the rows of keys are spaced out, which suits a finger.


def has_mouse(display: Display) -> bool:
    return "mouse_on" in display.description.output


class ReturnNotice(Notice):
    """A message that interrupts play, and so takes only Return: other keys were for the game."""

    def press(self, key: Key) -> None:
        if key == "enter":
            super().press(key)


class CodeField(TextField):
    """A dialog that asks for a few capitals and digits, such as initials or a resume code.

    Where there is a mouse, it shows them all to be clicked.
    """

    takes_text, pastable = False, string.ascii_letters + string.digits

    def __init__(
        self,
        display: Display,
        content: DialogText,
        length: int,
        done: Callable[[str], str | None],
        typed: str = "",
        if_empty: str = "",
    ) -> None:
        """Esc gives `done` "". So does Return alone, unless `if_empty` is a message to show."""
        editor = LineEditor(length, str.isalnum, offer=typed.upper())

        def answered(text: str | None) -> str | None:
            return if_empty if text == "" and if_empty else done(editor.take() if text else "")

        super().__init__(display, content, editor, answered)
        self._has_mouse = has_mouse(display)

    def _buttons(self, frame: Frame) -> list[str]:
        if not self._has_mouse:
            return []
        pitch = min(5, (text_width(frame) + 1) // _KEYS_IN_A_ROW)
        keys = "".join(f"[{key}]".ljust(pitch) for key in _KEYS_TO_CLICK)
        width = pitch * _KEYS_IN_A_ROW
        rows = [keys[start : start + width] for start in range(0, len(keys), width)]
        rows.append("Backspace    Esc    Return")
        if frame.rows < _ROWS_FOR_GAPS:
            return rows
        return [line for row in rows for line in ("", row)]

    def press(self, key: Key) -> None:
        super().press(key.upper() if isinstance(key, str) and len(key) == 1 else key)

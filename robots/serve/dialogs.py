"""The server's variants of the library's dialogs."""

import string
from collections.abc import Callable

from ..crt.input.keys import Key
from ..crt.widgets.dialogs import DialogText, Notice, TextField
from ..crt.widgets.line_editor import LineEditor
from ..crt.widgets.scene import Display

MOST_INITIALS = 3


class ReturnNotice(Notice):
    """A message that interrupts play, and so takes only Return: other keys were for the game."""

    def press(self, key: Key) -> None:
        if key == "enter":
            super().press(key)


class CodeField(TextField):
    """A dialog that asks for a few capitals and digits, such as initials or a resume code."""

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

    def press(self, key: Key) -> None:
        super().press(key.upper() if isinstance(key, str) and len(key) == 1 else key)

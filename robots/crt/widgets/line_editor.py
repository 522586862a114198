"""Editing one line of typed text. Every prompt in the project uses this."""

from collections.abc import Callable

from ..draw.frame import Frame
from ..input.keys import Key, Paste

# Left erases too: on an ADM-3A and its like, Backspace and the left arrow send the same byte.
_ERASING_KEYS = ("backspace", "delete", "left")


class LineEditor:
    """The text of a prompt, edited at its end. Backspace erases a character, and Ctrl-U all.

    It draws nothing, and leaves Return and Esc to its caller.
    """

    def __init__(
        self, longest: int, accepts: Callable[[str], bool] = str.isprintable, offer: str = ""
    ) -> None:
        """`offer` is the initial text. A character typed as the first key replaces it."""
        self.text = offer
        self.longest, self._accepts = longest, accepts
        self._is_offer = True

    def press(self, key: Key | Paste | None, typed: str | None = None) -> None:
        """Handle a key. Give `typed` if the key's text is more than its ASCII character."""
        if isinstance(key, Paste):
            typed = "".join(filter(self._accepts, key.text))
        elif typed is None:
            char = str(key).removeprefix("keypad_")
            typed = char if len(char) == 1 else ""
        if key in _ERASING_KEYS:
            self.text = self.text[:-1]
        elif key == "ctrl-u":
            self.text = ""
        elif typed and self._accepts(typed):
            self.text = (("" if self._is_offer else self.text) + typed)[: self.longest]
        else:
            return
        self._is_offer = False

    def replace(self, text: str) -> None:
        """Set the text, as if it had been typed."""
        self.text, self._is_offer = text[: self.longest], False

    def take(self) -> str:
        """Return the text, and clear it."""
        text, self.text = self.text, ""
        return text

    def tail(self, width: int) -> str:
        """The end of the text that fits in so many columns."""
        text = self.text
        while text and Frame.width_of(text) > width:
            text = text[1:]
        return text

    def echo_since(self, before: str) -> str:
        """The output that changes `before` into the current text, on any terminal."""
        if self.text.startswith(before):
            return self.text[len(before) :]
        return "\b \b" * (len(before) - len(self.text))

"""Editing one line of typed text. Every prompt in the project uses this."""

from collections.abc import Callable

from ..crt.input.keys import Key

# Left erases too: on an ADM-3A and its like, Backspace and the left arrow send the same byte.
_ERASING_KEYS = ("backspace", "delete", "left")


class LineEditor:
    """A line that grows at its end. Backspace erases a character, and Ctrl-U all of them.

    It draws nothing, and leaves Return and Esc to its owner.
    """

    def __init__(
        self, longest: int, accepts: Callable[[str], bool] = str.isprintable, offer: str = ""
    ) -> None:
        """An `offer` is the text at first. It can be edited, but typing at once replaces it."""
        self.text = offer
        self._longest, self._accepts = longest, accepts
        self._is_offer = True

    def press(self, key: Key | None, typed: str | None = None) -> None:
        """Edit the line. `typed` is the text of a key that is not simply its ASCII character."""
        if typed is None:
            typed = key if isinstance(key, str) and len(key) == 1 else ""
        if key in _ERASING_KEYS:
            self.text = self.text[:-1]
        elif key == "ctrl-u":
            self.text = ""
        elif typed and self._accepts(typed):
            self.text = (("" if self._is_offer else self.text) + typed)[: self._longest]
        else:
            return
        self._is_offer = False

    def take(self) -> str:
        """The line, which is then empty."""
        text, self.text = self.text, ""
        return text

    def echo_since(self, before: str) -> str:
        """What to print, on a terminal of any make, where the last key found `before` shown."""
        if self.text.startswith(before):
            return self.text[len(before) :]
        return "\b \b" * (len(before) - len(self.text))

"""The keys of a description's [emulation] table, for codes that we obey but never send."""

from typing import NamedTuple

from .capabilities import OUTPUT


class Effect(NamedTuple):
    """What a code does: how many parameters it takes, and its comment in a description file."""

    parameters: int
    meaning: str


PHOSPHORS = ("green", "amber", "white")
CHARACTER_SETS = ("ascii", "latin-1", "cp437", "utf-8")

# Every capability of [output] is also an effect, which may have further codes, except these.
_NOT_OBEYED = (
    "cancel", "init", "reset", "mouse_", "direct_", "italic", "strike", "cursor_", "own_cursor_",
)  # fmt: skip
_AS_IN_OUTPUT = {
    name: Effect(capability.parameters, capability.meaning)
    for name, capability in OUTPUT.items()
    if not name.startswith(_NOT_OBEYED)
}
ONLY_EMULATED = {
    "new_line": Effect(0, "go to the start of the next row, or scroll"),
    "last_row": Effect(0, "go to the bottom left corner"),
    "left_wrapping": Effect(0, "go left, or from the first column to the end of the row above"),
    "tab": Effect(0, "go to the next tab stop"),
    "back_tab": Effect(0, "go to the tab stop before"),
    "set_tab": Effect(0, "put a tab stop here"),
    "clear_tab": Effect(0, "take this tab stop away"),
    "clear_tabs": Effect(0, "take every tab stop away"),
    "save_cursor": Effect(0, "remember the cursor's place"),
    "restore_cursor": Effect(0, "go back to it"),
    "toggle_cursor": Effect(0, "hide the cursor, or show it again"),
    "erase_screen": Effect(0, "erase the screen, without moving"),
    "erase_above": Effect(0, "erase from the start of the screen"),
    "erase_line_start": Effect(0, "erase from the start of the row"),
    "erase_whole_line": Effect(0, "erase the row"),
    "clear_unprotected": Effect(0, "clear, but in protect mode keep protected text"),
    "clear_bold": Effect(0, "clear only bold text"),
    "insert_text": Effect(0, "open a blank cell, and insert the text that directly follows"),
    "wrap_on": Effect(0, "wrap after the last column"),
    "wrap_off": Effect(0, "stay in the last column"),
    "highlight_off": Effect(0, "end highlighted text"),
    "bold_off": Effect(0, "end bold text"),
    "dim_off": Effect(0, "end dim text"),
    "underline_off": Effect(0, "end underlined text"),
    "blink_off": Effect(0, "end blinking text"),
    "hidden": Effect(0, "start hidden text"),
    "toggle_highlight": Effect(0, "start highlighted text, or end it"),
    "toggle_underline": Effect(0, "start underlined text, or end it"),
    "attributes": Effect(1, "%p1 adds up 1 hidden, 2 blink, 4 reverse, 8 underline and 64 dim"),
    "attribute_cell": Effect(1, "the same, in a cell of its own, as far as the next such cell"),
    "protected_on": Effect(0, "start protected text, which is dim at first"),
    "protected_off": Effect(0, "end protected text"),
    "protected_dim": Effect(0, "write protected text dim"),
    "protected_highlight": Effect(0, "write it highlighted"),
    "protected_plain": Effect(0, "write it plain"),
    "protect_mode_on": Effect(0, "start protect mode"),
    "protect_mode_off": Effect(0, "end protect mode"),
    "graphic": Effect(1, "print character %p1 of the line-drawing set"),
    "reverse_screen_on": Effect(0, "dark text on a light screen"),
    "reverse_screen_off": Effect(0, "light text on a dark screen"),
    "status_line_on": Effect(0, "let the row below the last be addressed"),
    "status_line_off": Effect(0, "take that row away"),
    "auto_line_feed_on": Effect(0, "a carriage return also feeds a line"),
    "auto_line_feed_off": Effect(0, "it does not"),
    "auto_return_on": Effect(0, "a line feed also returns the carriage"),
    "auto_return_off": Effect(0, "it does not"),
    "keypad_on": Effect(0, "the keypad sends its own codes"),
    "keypad_off": Effect(0, "the keypad sends digits"),
    "ansi_on": Effect(0, "obey ECMA-48 in place of these codes"),
    "ansi_off": Effect(0, "go back to these codes"),
    "full_reset": Effect(0, "be as when switched on"),
    "ask_identity": Effect(0, "send the identity"),
    "identity": Effect(0, "the terminal's answer to that"),
    "ask_cursor": Effect(0, "send the cursor report"),
    "cursor_report": Effect(2, "the terminal's answer, at row %p1 and column %p2"),
    "ignore": Effect(0, "nothing to show; %c is any byte, and %s is text up to what follows"),
}
EMULATION = _AS_IN_OUTPUT | ONLY_EMULATED

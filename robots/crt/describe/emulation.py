"""The keys of a description's [emulation] table, for codes that we obey but never send."""

from functools import partial

from .capabilities import OUTPUT, Capability

PHOSPHORS = ("green", "amber", "white")
CHARACTER_SETS = ("ascii", "latin-1", "dec-mcs", "cp437", "utf-8")

# The words of `quirks`, which docs/descriptions.md explains. Each was seen on some firmware.
_EDGES = (
    "right_wraps", "top_wraps", "address_wraps", "bad_address_ignored", "bad_column_ignored",
    "tab_steps", "scroll_returns", "insert_splits_row",
)  # fmt: skip
# These spoil the screen of a program that does not know of them, and terminfo does not.
FAULTS = ("prints_nul", "erases_underscore", "insert_keeps_top_row", "delete_spills")
QUIRKS = (*_EDGES, "block_graphics", *FAULTS)

# Every capability of [output] is also an effect, which may have further codes, except these.
_NOT_OBEYED = (
    "cancel", "init", "reset", "mouse_", "direct_", "italic", "strike", "cursor_", "own_cursor_",
)  # fmt: skip
_AS_IN_OUTPUT = {name: each for name, each in OUTPUT.items() if not name.startswith(_NOT_OBEYED)}
_effect = partial(Capability, "")  # These are never exported under a name of terminfo's.
_ONLY_EMULATED = {
    "new_line": _effect(0, "go to the start of the next row, or scroll"),
    "last_row": _effect(0, "go to the bottom left corner"),
    "left_wrapping": _effect(0, "go left, or from the first column to the end of the row above"),
    "tab": _effect(0, "go to the next tab stop"),
    "back_tab": _effect(0, "go to the tab stop before"),
    "set_tab": _effect(0, "put a tab stop here"),
    "clear_tab": _effect(0, "take this tab stop away"),
    "clear_tabs": _effect(0, "take every tab stop away"),
    "save_cursor": _effect(0, "remember the cursor's place"),
    "restore_cursor": _effect(0, "go back to it"),
    "toggle_cursor": _effect(0, "hide the cursor, or show it again"),
    "erase_screen": _effect(0, "erase the screen, without moving"),
    "erase_above": _effect(0, "erase from the start of the screen"),
    "erase_line_start": _effect(0, "erase from the start of the row"),
    "erase_whole_line": _effect(0, "erase the row"),
    "clear_unprotected": _effect(0, "clear, but in protect mode keep protected text"),
    "clear_bold": _effect(0, "clear only bold text"),
    "insert_text": _effect(0, "open a blank cell, and insert the text that directly follows"),
    "wrap_on": _effect(0, "wrap after the last column"),
    "wrap_off": _effect(0, "stay in the last column"),
    "highlight_off": _effect(0, "end highlighted text"),
    "bold_off": _effect(0, "end bold text"),
    "dim_off": _effect(0, "end dim text"),
    "underline_off": _effect(0, "end underlined text"),
    "blink_off": _effect(0, "end blinking text"),
    "hidden": _effect(0, "start hidden text"),
    "toggle_highlight": _effect(0, "start highlighted text, or end it"),
    "toggle_underline": _effect(0, "start underlined text, or end it"),
    "attributes": _effect(1, "%p1 adds up 1 hidden, 2 blink, 4 reverse, 8 underline and 64 dim"),
    "attribute_cell": _effect(1, "the same, in a cell of its own, as far as the next such cell"),
    "protected_on": _effect(0, "start protected text, which is dim at first"),
    "protected_off": _effect(0, "end protected text"),
    "protected_dim": _effect(0, "write protected text dim"),
    "protected_highlight": _effect(0, "write it highlighted"),
    "protected_plain": _effect(0, "write it plain"),
    "protect_mode_on": _effect(0, "start protect mode"),
    "protect_mode_off": _effect(0, "end protect mode"),
    "graphic": _effect(1, "print character %p1 of the line-drawing set"),
    "reverse_screen_on": _effect(0, "dark text on a light screen"),
    "reverse_screen_off": _effect(0, "light text on a dark screen"),
    "status_line_on": _effect(0, "let the row below the last be addressed"),
    "status_line_off": _effect(0, "take that row away"),
    "auto_line_feed_on": _effect(0, "a carriage return also feeds a line"),
    "auto_line_feed_off": _effect(0, "it does not"),
    "auto_return_on": _effect(0, "a line feed also returns the carriage"),
    "auto_return_off": _effect(0, "it does not"),
    "keypad_on": _effect(0, "the keypad sends its own codes"),
    "keypad_off": _effect(0, "the keypad sends digits"),
    "ansi_on": _effect(0, "obey ECMA-48 in place of these codes"),
    "ansi_off": _effect(0, "go back to these codes"),
    "full_reset": _effect(0, "be as when switched on"),
    "ask_identity": _effect(0, "send the identity"),
    "identity": _effect(0, "the terminal's answer to that"),
    "ask_cursor": _effect(0, "send the cursor report"),
    "cursor_report": _effect(2, "the terminal's answer, at row %p1 and column %p2"),
    "ignore": _effect(0, "nothing to show; %c is any byte, and %s is text up to what follows"),
}
EMULATION = _AS_IN_OUTPUT | _ONLY_EMULATED

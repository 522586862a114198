"""What each name in a description, or in our reading of terminfo, does to a machine."""

from collections.abc import Callable
from operator import attrgetter

from ..crt.draw.style import Style
from .looks import HIDDEN
from .machine import ALL_STYLES, TerminalState

_Act = Callable[..., object]  # takes the machine, then the code's values

STYLES = {
    "highlight": Style.HIGHLIGHT, "bold": Style.BOLD, "dim": Style.DIM,
    "underline": Style.UNDERLINE, "blink": Style.BLINK, "hidden": HIDDEN,
}  # fmt: skip
# terminfo's setf and setb count blue as 1 and red as 4.
_FROM_BLUE_FIRST = (0, 4, 2, 6, 1, 5, 3, 7)


def _switch(name: str, path: str) -> dict[str, _Act]:
    """The actions `name`_on and `name`_off, for the flag at this path from the machine."""
    owner, _, flag = path.rpartition(".")
    find: Callable[[TerminalState], object] = (
        attrgetter(owner) if owner else lambda machine: machine
    )
    return {
        f"{name}_on": lambda m: setattr(find(m), flag, True),
        f"{name}_off": lambda m: setattr(find(m), flag, False),
    }


def _attribute(name: str) -> dict[str, _Act]:
    return {
        name: lambda m: m.change_attributes(Style.PLAIN, STYLES[name]),
        f"{name}_off": lambda m: m.change_attributes(STYLES[name], Style.PLAIN),
    }


def _red_first(colour: int) -> int:
    return colour & 0xF8 | _FROM_BLUE_FIRST[colour & 7]


def _select(machine: TerminalState, off: int, on: int, graphics: int) -> None:
    machine.change_attributes(off, on)
    machine.screen.graphics = bool(graphics)


def _toggle_cursor(machine: TerminalState) -> None:
    machine.main.frame.cursor_hidden = not machine.main.frame.cursor_hidden


_MOTION: dict[str, _Act] = {
    "address": TerminalState.address,
    "home": lambda m: m.address(0, 0),
    "last_row": lambda m: m.address(m.main.rows - 1, 0),
    "to_row": lambda m, row: m.address(row, m.screen.column),
    "to_column": lambda m, column: m.screen.move_to(m.screen.row, column),
    "carriage_return": TerminalState.carriage_return,
    "new_line": lambda m: m.screen.new_line(),
    "up": lambda m, count=1: m.screen.move_by(-count, 0),
    "down": lambda m, count=1: m.screen.move_by(count, 0),
    "left": lambda m, count=1: m.screen.move_by(0, -count),
    "right": lambda m, count=1: m.screen.move_by(0, count),
    "left_wrapping": TerminalState.left_wrapping,
    "tab": lambda m: m.screen.tab(),
    "back_tab": lambda m: m.screen.tab(-1),
    "set_tab": lambda m: m.screen.tabs.add(m.screen.column),
    "clear_tab": lambda m: m.screen.tabs.discard(m.screen.column),
    "clear_tabs": lambda m: m.screen.tabs.clear(),
    "save_cursor": TerminalState.save_cursor,
    "restore_cursor": TerminalState.restore_cursor,
}
_MOTION |= {f"{way}_by": _MOTION[way] for way in ("up", "down", "left", "right")}

_EDITING: dict[str, _Act] = {
    "clear": TerminalState.clear,
    "clear_unprotected": TerminalState.clear_unprotected,
    "clear_bold": lambda m: m.clear_where(Style.BOLD, Style.BOLD),
    "erase_screen": lambda m: m.screen.erase_rows(0, m.screen.rows),
    "erase_below": lambda m: m.screen.erase_below(),
    "erase_above": lambda m: m.screen.erase_above(),
    "erase_line": lambda m: m.screen.erase_columns(m.screen.column, m.screen.columns),
    "erase_line_start": lambda m: m.screen.erase_columns(0, m.screen.column + 1),
    "erase_whole_line": lambda m: m.screen.erase_columns(0, m.screen.columns),
    "erase_characters": lambda m, n: m.screen.erase_columns(m.screen.column, m.screen.column + n),
    "scroll_up": TerminalState.line_feed,
    "scroll_down": lambda m: m.screen.reverse_line_feed(),
    "scroll_up_by": lambda m, count: m.screen.scroll(count),
    "scroll_down_by": lambda m, count: m.screen.scroll(-count),
    "region": TerminalState.set_region,
    "insert_line": lambda m, count=1: m.screen.insert_lines(count),
    "delete_line": lambda m, count=1: m.screen.delete_lines(count),
    "insert_character": lambda m, count=1: m.screen.insert_characters(count),
    "delete_character": lambda m, count=1: m.screen.delete_characters(count),
    "insert_text": TerminalState.insert_text,
    "repeat": TerminalState.repeat,
    "repeat_last": TerminalState.repeat_last,
    "graphic": TerminalState.graphic,
}
_EDITING |= {
    f"{edit}_{part}s": _EDITING[f"{edit}_{part}"]
    for edit in ("insert", "delete")
    for part in ("line", "character")
}

PEN: dict[str, _Act] = {
    **{key: act for name in STYLES for key, act in _attribute(name).items()},
    **_switch("graphics", "screen.graphics"),
    "plain": lambda m: m.change_attributes(ALL_STYLES, Style.PLAIN),
    "only_underline": lambda m: m.change_attributes(~Style.UNDERLINE, Style.PLAIN),
    "toggle_highlight": lambda m: m.toggle_attribute(Style.HIGHLIGHT),
    "toggle_underline": lambda m: m.toggle_attribute(Style.UNDERLINE),
    "select": _select,
    "attributes": lambda m, number: m.set_attribute_bits(number, cells=0),
    "attribute_cell": lambda m, number: m.set_attribute_bits(number, cells=1),
    "colour": lambda m, colour: m.set_colour(foreground=colour % 256),
    "background": lambda m, colour: m.set_colour(background=colour % 256),
    "blue_first_colour": lambda m, colour: m.set_colour(foreground=_red_first(colour)),
    "blue_first_background": lambda m, colour: m.set_colour(background=_red_first(colour)),
    "own_colours": lambda m: m.set_colour(foreground=None, background=None),
    "protected_on": lambda m: m.protect(True),
    "protected_off": lambda m: m.protect(False),
    "protected_dim": lambda m: m.set_protected_look(Style.DIM),
    "protected_highlight": lambda m: m.set_protected_look(Style.HIGHLIGHT),
    "protected_plain": lambda m: m.set_protected_look(Style.PLAIN),
}

_OTHERS: dict[str, _Act] = {
    **_switch("insert", "main.inserting"),
    **_switch("wrap", "main.auto_wrap"),
    **_switch("protect_mode", "protect_mode"),
    **_switch("auto_line_feed", "auto_line_feed"),
    **_switch("auto_return", "auto_return"),
    **_switch("reverse_screen", "modes.reverse_screen"),
    **_switch("keypad", "modes.application_keypad"),
    **_switch("ansi", "modes.ansi"),
    "status_line_on": lambda m: m.use_status_line(True),
    "status_line_off": lambda m: m.use_status_line(False),
    "hide_cursor": lambda m: setattr(m.main.frame, "cursor_hidden", True),
    "show_cursor": lambda m: setattr(m.main.frame, "cursor_hidden", False),
    "toggle_insert": lambda m: setattr(m.main, "inserting", not m.main.inserting),
    "toggle_cursor": _toggle_cursor,
    "bell": lambda m: setattr(m.main.frame, "bell", True),
    "ask_identity": lambda m: m.outbox.reply(m.model.identity),
    "ask_cursor": TerminalState.report_cursor,
    "full_reset": TerminalState.full_reset,
    "ignore": lambda m, *_: None,
}

ACTIONS = _MOTION | _EDITING | PEN | _OTHERS

"""What stands in for a character on a terminal without Unicode."""

import unicodedata

from .text import to_ascii

# The letters by which terminfo's acsc names the glyphs of a line-drawing set (terminfo(5)).
LINE_DRAWING = dict(
    zip(
        "lkmjtuwvqxn`afg~yz{|}0,+-.oprsbcdehi",
        "┌┐└┘├┤┬┴─│┼◆▒°±·≤≥π≠£█←→↑↓⎺⎻⎼⎽␉␌␍␊␤␋",
        strict=True,
    )
)
# Each box-drawing character, by the ways that it reaches: up, down, left and right.
_BOXES = {
    "dr": "┌", "dl": "┐", "ur": "└", "ul": "┘", "udr": "├", "udl": "┤", "dlr": "┬", "ulr": "┴",
    "udlr": "┼", "lr": "─", "l": "─", "r": "─", "ud": "│", "u": "│", "d": "│",
}  # fmt: skip
_WAYS = {"u": "UP|VERTICAL", "d": "DOWN|VERTICAL", "l": "LEFT|HORIZONTAL", "r": "RIGHT|HORIZONTAL"}
_SIMPLER = {"░": "▒", "▓": "▒", "■": "█", "♦": "◆", "∙": "·", "⋅": "·"}
_LOOK_ALIKES = {
    "+": "┌┐└┘├┤┬┴┼±", "-": "─⎺⎻⎼\u2010\u2011\u2012\u2013—―\u2212", "|": "│¦▏▕", "_": "⎽▁",
    "*": "◆•●★☆π✱", "#": "▒█≠", ".": "·…", "o": "°○◯◦ø", "O": "Ø", "x": "\xd7\u2573✗✘",
    "<": "←≤«\u2039◀◄◂◁", ">": "→≥»\u203a▶►▸▷\u276f", "^": "↑▲△▴", "v": "↓▼▽▾✓✔",
    "'": "\u2018\u2019\u201a\u2032", '"': "“”„″", "/": "\u2571÷", "\\": "\u2572",
    "L": "£Ł", "E": "€Æ", "s": "ß", "a": "æ", "l": "ł", "d": "đð", "c": "©¢", "i": "\u0131",
}  # fmt: skip
_ASCII = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}


def simplest(char: str) -> str:
    """The plainest character of its kind: a heavy, double or round corner is just a corner."""
    if "─" <= char <= "╿" and char not in _ASCII:
        words = set(unicodedata.name(char).split())
        return _BOXES["".join(way for way, names in _WAYS.items() if words & {*names.split("|")})]
    return _SIMPLER.get(char, char)


def in_ascii(char: str) -> str:
    """One ASCII character that looks something like this one."""
    char = simplest(char)
    if char in _ASCII:
        return _ASCII[char]
    if "▀" <= char <= "▟":  # blocks
        return "#"
    if "\u2800" <= char <= "\u28ff":  # Braille, which programs use for graphs
        return " " if char == "\u2800" else ":"
    return to_ascii(char)[:1] or "?"

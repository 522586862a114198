"""What stands in for a character on a terminal without Unicode."""

import unicodedata

# The letters by which terminfo's acsc names the glyphs of a line-drawing set (terminfo(5)).
LINE_DRAWING = dict(
    zip(
        "lkmjtuwvqxn`afg~yz{|}0,+-.oprsbcdehi",
        "┌┐└┘├┤┬┴─│┼◆▒°±·≤≥π≠£█←→↑↓⎺⎻⎼⎽␉␌␍␊␤␋",
        strict=True,
    )
)
UPPER_CP437 = bytes(range(128, 256)).decode("cp437")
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
# The rest of code page 437.
_ASCII |= zip(
    "☺☻♥♣♠◘◙♂♀♪♫☼↕¶§▬↨∟↔⌂¥₧ƒ¿⌐¬½¼¡\u03b1ΓΣ\u03c3µτΦΘΩδ∞φε∩≡⌠⌡≈√░",
    "@@***##o+dd*|PS=|L-^YPf?--//!aGSsutFOOd8fen=||~v:",
    strict=True,
)
# `in_ascii` gives one character for each of these, to fill one cell. Running text may use several.
_REPLACEMENTS = {
    "ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "Th",
    "Đ": "D", "Ð": "D", "€": "EUR", "£": "GBP", "©": "(c)", "®": "(R)", "—": "--", "±": "+/-",
    "≤": "<=", "≥": ">=", "≠": "<>", "←": "<-", "→": "->", "«": '"', "»": '"', "π": "pi",
    "\u2044": "/", "\xb4": "'", "\u03bc": "u",
}  # fmt: skip


def to_ascii(text: str) -> str:
    """Text that any terminal can show: accents go, and what else is not ASCII becomes `?`."""
    if text.isascii() and text.isprintable():
        return text
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(c if " " <= c <= "~" else "?" for c in letters)


def simplest(char: str) -> str:
    """The plainest character of its kind: a heavy, double or round corner is just a corner."""
    if "─" <= char <= "╿" and char not in _ASCII:
        words = set(unicodedata.name(char).split())
        return _BOXES["".join(way for way, names in _WAYS.items() if words & {*names.split("|")})]
    return _SIMPLER.get(char, char)


def in_ascii(char: str) -> str:
    """One ASCII character that looks something like this one."""
    char = char if char in _ASCII else simplest(char)
    if char in _ASCII:
        return _ASCII[char]
    if "▀" <= char <= "▟":  # blocks
        return "#"
    if "\u2800" <= char <= "\u28ff":  # Braille, which programs use for graphs
        return " " if char == "\u2800" else ":"
    return to_ascii(char)[:1] or "?"


def transliterate(text: str) -> str:
    """Accents are dropped, punctuation becomes plain, and what has no equivalent becomes `?`."""
    return "".join(map(_spelling, text))


def _spelling(char: str) -> str:
    if char.isascii() or char in _REPLACEMENTS:
        return _REPLACEMENTS.get(char, char)
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):  # such as a soft hyphen
        return ""
    if (parts := unicodedata.normalize("NFKD", char)) != char:
        return transliterate(parts)
    return in_ascii(char)

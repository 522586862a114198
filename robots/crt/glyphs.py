"""What stands in for a character on a terminal without Unicode."""

import re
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
# Where the DEC Multinational set differs from Latin-1 (glibc's charmap DEC-MCS). It is the VT220's
# set, and still the default of later models (the VT510 manual, at DECAUPSS).
_DEC_CHARACTERS = {0xA8: "¤", 0xD7: "Œ", 0xDD: "Ÿ", 0xF7: "œ", 0xFD: "ÿ"}
_DEC_CODES = {char: code for code, char in _DEC_CHARACTERS.items()}
# Each box-drawing character, by the ways that it reaches: up, down, left and right.
_BOXES = {
    "dr": "┌", "dl": "┐", "ur": "└", "ul": "┘", "udr": "├", "udl": "┤", "dlr": "┬", "ulr": "┴",
    "udlr": "┼", "lr": "─", "l": "─", "r": "─", "ud": "│", "u": "│", "d": "│",
}  # fmt: skip
_WAYS = {"u": "UP|VERTICAL", "d": "DOWN|VERTICAL", "l": "LEFT|HORIZONTAL", "r": "RIGHT|HORIZONTAL"}
_SIMPLER = {"░": "▒", "▓": "▒", "■": "█", "♦": "◆", "∙": "·", "⋅": "·"}
_LOOK_ALIKES = {
    "+": "┌┐└┘├┤┬┴┼±", "-": "─⎺⎻⎼\u2010\u2011\u2012\u2013—―\u2212", "|": "│¦▏▎▕", "_": "⎽▁▂",
    "*": "◆•●★☆π✱", "#": "▒█≠", ".": "·…▖▗", "o": "°○◯◦", "x": "\xd7\u2573✗✘",
    "<": "←≤«\u2039◀◄◂◁", ">": "→≥»\u203a▶►▸▷\u276f", "^": "↑▲△▴", "v": "↓▼▽▾✓✔",
    "'": "\u2018\u2019\u201a\u2032\u02bb\u02bc▘▝", '"': "“”„″", "/": "\u2571÷", "\\": "\u2572",
    "L": "£", "E": "€", "c": "©¢", "R": "®", "$": "¤",
}  # fmt: skip
_ASCII = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}
# The rest of code page 437.
_ASCII |= zip(
    "☺☻♥♣♠◘◙♂♀♪♫☼↕¶§▬↨∟↔⌂¥₧¿⌐¬½¼¡\u03b1ΓΣ\u03c3µτΦΘΩδ∞φε∩≡⌠⌡≈√░",
    "@@***##o+dd*|PS=|L-^YP?--//!aGSsutFOOd8fen=||~v:",
    strict=True,
)
# `in_ascii` gives one character for each of these, to fill one cell. Running text may use several.
_REPLACEMENTS = {
    "€": "EUR", "£": "GBP", "©": "(c)", "®": "(R)", "—": "--", "±": "+/-",
    "≤": "<=", "≥": ">=", "≠": "<>", "←": "<-", "→": "->", "«": '"', "»": '"', "π": "pi",
    "\u2044": "/", "\xb4": "'", "\u03bc": "u",
}  # fmt: skip
# Most Latin letters' Unicode names spell them, as in LIGATURE OE or L WITH STROKE. These do not.
_LETTER_NAMES = {
    "SHARP S": "SS", "THORN": "Th", "ETH": "D", "ENG": "Ng", "KRA": "Q", "SCHWA": "E", "EZH": "Z",
    "ESH": "Sh", "GAMMA": "G", "IOTA": "I", "UPSILON": "U", "WYNN": "W", "YOGH": "Y", "ALPHA": "A",
}  # fmt: skip
_LATIN_NAME = r"LATIN (CAPITAL|SMALL) \w+ (.+?)(?: (?:WITH|BAR|PRECEDED|DIGRAPH)\b.*)?"


def upper_half(character_set: str) -> str:
    """The characters of bytes 128 to 255. Codes that DEC's set lacks are read as Latin-1."""
    if character_set == "dec-mcs":
        return upper_half("latin-1").translate(_DEC_CHARACTERS)
    return bytes(range(128, 256)).decode(character_set, "replace")


def encoded(char: str, character_set: str) -> bytes:
    """A character's bytes; none if the set lacks it."""
    if character_set == "dec-mcs":
        if char in _DEC_CODES:
            return bytes([_DEC_CODES[char]])
        return b"" if ord(char) in _DEC_CHARACTERS else encoded(char, "latin-1")
    try:
        # Bytes that are not UTF-8 pass unchanged, unless the program may drop their top bit.
        errors = "strict" if character_set == "ascii" else "surrogateescape"
        return char.encode(character_set, errors)
    except UnicodeEncodeError:
        return b""


def _latin_letters(char: str) -> str:
    """A Latin letter in ASCII. It is empty for any other character."""
    name = re.fullmatch(_LATIN_NAME, unicodedata.name(char, ""))
    if not name or "WITH SMALL LETTER" in name[0]:  # Those are two letters, which NFKD separates.
        return ""
    last_word = name[2].split()[-1]
    letters = _LETTER_NAMES.get(name[2]) or _LETTER_NAMES.get(last_word, last_word)
    if len(letters) > 2:
        return ""
    return letters.lower() if name[1] == "SMALL" else letters


def to_ascii(text: str) -> str:
    """Text that any terminal can show: accents go, and what else is not ASCII becomes `?`."""
    if text.isascii() and text.isprintable():
        return text
    spelled = "".join(_latin_letters(char) or char for char in text)
    letters = (c for c in unicodedata.normalize("NFKD", spelled) if not unicodedata.combining(c))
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
        dots = ord(char) - 0x2800
        upper, lower = bool(dots & 0x1B), bool(dots & 0xE4)
        return "#" if dots.bit_count() > 5 else " '.:"[upper + 2 * lower]
    return to_ascii(char)[:1] or "?"


def transliterate(text: str) -> str:
    """Accents are dropped, punctuation becomes plain, and what has no equivalent becomes `?`."""
    return "".join(map(_spelling, text))


def _spelling(char: str) -> str:
    if char.isascii() or char in _REPLACEMENTS:
        return _REPLACEMENTS.get(char, char)
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):  # such as a soft hyphen
        return ""
    if letters := _latin_letters(char):
        return letters
    if (parts := unicodedata.normalize("NFKD", char)) != char:
        return transliterate(parts)
    return in_ascii(char)

"""Text as it would be typed on an ASCII keyboard."""

import unicodedata

from ..crt.draw.glyphs import in_ascii

# A screen has one cell for each of these, but typed text has room to spell them.
_SPELLINGS = {
    "ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "Th",
    "Đ": "D", "Ð": "D", "€": "EUR", "£": "GBP", "©": "(c)", "®": "(R)", "—": "--", "±": "+/-",
    "≤": "<=", "≥": ">=", "≠": "<>", "←": "<-", "→": "->", "«": '"', "»": '"', "π": "pi",
    "\u2044": "/", "\xb4": "'", "\u03bc": "u",
}  # fmt: skip


def spelt(text: str) -> str:
    """Accents go, punctuation becomes plain, and what has no likeness becomes `?`."""
    return "".join(char if char.isascii() else _spelt(char) for char in text)


def _spelt(char: str) -> str:
    if char in _SPELLINGS:
        return _SPELLINGS[char]
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):  # such as a soft hyphen
        return ""
    if (parts := unicodedata.normalize("NFKD", char)) != char:
        return spelt(parts)
    return in_ascii(char)

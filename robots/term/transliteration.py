"""Transliterating Unicode text to what an ASCII keyboard can type."""

import unicodedata

from ..crt.draw.glyphs import in_ascii

# `in_ascii` gives one character for each, to fill one cell. Typed text may use several.
_REPLACEMENTS = {
    "ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "Th",
    "Đ": "D", "Ð": "D", "€": "EUR", "£": "GBP", "©": "(c)", "®": "(R)", "—": "--", "±": "+/-",
    "≤": "<=", "≥": ">=", "≠": "<>", "←": "<-", "→": "->", "«": '"', "»": '"', "π": "pi",
    "\u2044": "/", "\xb4": "'", "\u03bc": "u",
}  # fmt: skip


def transliterate(text: str) -> str:
    """Remove accents, make punctuation plain, and put `?` for what has no ASCII equivalent."""
    return "".join(char if char.isascii() else _replacement(char) for char in text)


def _replacement(char: str) -> str:
    if char in _REPLACEMENTS:
        return _REPLACEMENTS[char]
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):  # such as a soft hyphen
        return ""
    if (parts := unicodedata.normalize("NFKD", char)) != char:
        return transliterate(parts)
    return in_ascii(char)

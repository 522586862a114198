"""The shapes of the sequences that terminals send, which need no description."""

import re

SEVEN_BITS = bytes(code & 127 for code in range(256))

# What has begun but is not finished: control sequences, old mouse reports, Linux function
# keys, keypad codes, and the VT52's answer.
_OPEN = r"\x1b+(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O[0-9;]*|[?/])?"
# On ANSI terminals, answers may also be strings, which end with ST or BEL.
STRING = re.compile(r"\x1b[P\]^_X][^\x07\x1b]*\x1b?")
UNFINISHED = {
    False: re.compile(_OPEN, re.DOTALL),
    True: re.compile(rf"{_OPEN}|\x1b[ -.]+|{STRING.pattern}", re.DOTALL),
}


def swallows(sequence: bytes, ansi: bool) -> bool:
    """Whether the decoder takes this sequence whole without being told of it."""
    is_open = UNFINISHED[ansi].fullmatch
    text = sequence.translate(SEVEN_BITS).decode()
    return not is_open(text) and all(is_open(text[:n]) for n in range(1, len(text)))

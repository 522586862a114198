"""The keyboard layouts that --keys offers. A layout is no rule of a game, and no save holds it.

The places of the keys are from xkeyboard-config: the basic variants of symbols/us, de and fr.
"""

from typing import NamedTuple

from ..crt.opening.option import Option

_VI_STEPS = "ykuh.lbjn"
_SHIFTED = "1234567890."


class KeyLayout(NamedTuple):
    """The keys that differ between keyboards. A key that is a word's initial never moves.

    A game's help names these fields in braces, as `str.format` reads them.
    """

    about: str
    steps: str = "yuihjkbnm"  # in the order of the keypad's 789 456 123
    vi_steps: str = _VI_STEPS  # the same, for the game that always has vi's keys
    undo: str = "z"  # in a chase game; in a board game y is yellow, so z stays
    buzzers: str = "slxmeidk"  # in seat order
    unshifted: str = ""  # what the keys of _SHIFTED type without Shift, if they need it

    def as_shifted(self, key: str) -> str:
        """The digit or full stop that a key stands for without Shift, or else the key itself."""
        return dict(zip(self.unshifted, _SHIFTED, strict=False)).get(key, key)


QWERTY = KeyLayout("The original's")
LAYOUTS = {
    "qwerty": QWERTY,
    "qwertz": KeyLayout("German", "zuihjkbnm", "zkuh.lbjn", undo="y"),
    "azerty": KeyLayout("French", "yuihjkbn,", unshifted="&é\"'(-è_çà;"),
    "vi": KeyLayout("As in vi", _VI_STEPS, buzzers="smxeidfv"),
}
KEYS = Option("keys", "where the letter keys lie", str, choices=tuple(LAYOUTS))

"""Where a BBS terminal program departs from ECMA-48, as SyncTERM's CTerm manual gives it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..draw.frame import Position, Size
from .ecma import EcmaInterpreter
from .pen import parameter_value
from .state import TerminalState

_MUSIC_CHARACTERS = frozenset("aAbBcCdDeEfFgGlLmMnNoOpPsStT0123456789.-+#<> ")
_MUSIC_END = "\x0e"
_LONGEST_MUSIC = 4096
# A style, and then a tempo, an octave or a length, as in "MF T120". Text seldom begins so.
_USUAL_MUSIC = re.compile(r"M?[BFLNS] ?[LOT]\d", re.IGNORECASE)
_DIRECT_COLOUR = re.compile(r"([01])((?:;\d*){3})t")  # 0 is the background


@dataclass
class _Music:
    """What may be a string of ANSI music, until its end shows whether it is."""

    deletes_line: bool  # It began with CSI M, which is otherwise Delete Line.
    undo: Callable[[], None] | None  # set while it is shown as a deletion and text
    size: Size  # the screen's when it began
    text: str = ""


class BbsInterpreter(EcmaInterpreter):
    """An EcmaInterpreter that discards ANSI music, and clears and saves as ANSI.SYS does.

    CSI M begins both music and Delete Line, and the next byte may not come for hours. So the line
    is deleted at once, and put back if music follows.
    """

    def __init__(self, state: TerminalState) -> None:
        super().__init__(state)
        self._music: _Music | None = None
        self._saved_place: Position | None = None

    def _soft_reset(self) -> None:
        super()._soft_reset()
        self._saved_place = None

    def print(self, text: str) -> None:
        while text and (music := self._music):
            if text[0] not in _MUSIC_CHARACTERS or len(music.text) >= _LONGEST_MUSIC:
                self._abandon_music()
                break
            music.text += text[0]
            if music.undo:
                super().print(text[0])
                if _USUAL_MUSIC.match(music.text):
                    self._hide(music)
            text = text[1:]
        if text:
            super().print(text)

    def control(self, char: str) -> None:
        if char == _MUSIC_END and self._music:
            self._hide(self._music)
            self._music = None
        else:
            self._abandon_music()
            super().control(char)

    def escape(self, code: str) -> None:
        self._abandon_music()
        super().escape(code)

    def sequence(self, body: str, final: str) -> None:
        self._abandon_music()
        screen, code = self._screen, body + final
        if code == "M":
            self._music = _Music(True, screen.checkpoint(), screen.frame.size)
            screen.delete_lines(1)
        elif code in ("N", "|"):
            self._music = _Music(False, None, screen.frame.size)
        elif code == "s":  # The colours are not saved.
            self._saved_place = screen.cursor
        elif code == "u":
            screen.move_to(*self._saved_place or screen.cursor)
        elif code == "255n":
            self._state.reply(b"\x1b[%d;%dR" % screen.frame.size)
        elif colour := _DIRECT_COLOUR.fullmatch(code):
            super().sequence(f"{38 if colour[1] == '1' else 48};2{colour[2]}", "m")
        else:
            super().sequence(body, final)
            if final == "J" and parameter_value(body) == 2:
                screen.move_to(0, 0)

    def _hide(self, music: _Music) -> None:
        if music.undo and music.size == self._screen.frame.size:
            music.undo()
        music.undo = None

    def _abandon_music(self) -> None:
        """It was not music. If it was hidden as such, its deletion and text are done after all."""
        music, self._music = self._music, None
        if music and music.deletes_line and not music.undo:
            self._screen.delete_lines(1)
            super().print(music.text)

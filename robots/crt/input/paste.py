"""Bracketed paste, as in xterm's ctlseqs: text between two markers, in which nothing is a key."""

import codecs
from collections.abc import Callable

from .keys import PASTE_END, PASTE_START, Paste, Press
from .stage import SEQUENCE_SECONDS, Sink, Stage, is_typed_interrupt

_START, _END = PASTE_START.decode(), PASTE_END.decode()
_PIECE = 1024  # bytes; a longer paste is reported in pieces, so that memory stays bounded


class PasteStage(Stage):
    """The first stage. From `begin` to the end marker, it keeps all bytes from the other stages."""

    def __init__(self, sink: Sink, report: Callable[[Press], None], out_of_band: str) -> None:
        """The `out_of_band` characters are passed on even during a paste."""
        self._sink = sink
        self._report = report
        self._out_of_band = out_of_band
        self._utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._is_first = True
        self._last_time = 0.0

    def begin(self) -> None:
        """The last stage has read the start marker."""
        self.pending, self._is_first = _START, True
        self.deadline = self._last_time + SEQUENCE_SECONDS

    def take(self, char: str, at: float) -> None:
        pause, self._last_time = at - self._last_time, at
        if self.pending and is_typed_interrupt(char, pause):
            self.flush()  # The end marker was lost.
        if not self.pending or char in self._out_of_band:
            self._sink(char, at)
            return
        self.pending += char
        self.deadline = at + SEQUENCE_SECONDS
        if self.pending.endswith(_END):
            self.pending = self.pending.removesuffix(_END)
            self.flush()
        elif len(self.pending) > _PIECE:
            # The last few bytes are kept, since they may begin the end marker.
            self._report_piece(self.pending[len(_START) : -len(_END)], is_last=False)
            self.pending = _START + self.pending[-len(_END) :]

    def flush(self) -> None:
        self._report_piece(self.pending[len(_START) :], is_last=True)
        self.pending = ""

    def _report_piece(self, piece: str, *, is_last: bool) -> None:
        data = piece.encode("latin-1")
        self._report(Press(Paste(self._utf8.decode(data, is_last), self._is_first, is_last), data))
        self._is_first = False

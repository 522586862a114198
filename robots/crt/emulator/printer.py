"""Printer controller mode, for an emulator that has no printer."""

import re

_PRINTER_ON = re.compile(rb"\x1b\[5i")
# A full reset ends it too, so that `reset` mends a screen that a stray code has silenced.
_PRINTER_OFF = re.compile(rb"\x1b\[4i|\x1bc")
_TAIL = 3  # the most bytes of one of those codes that an earlier read can hold


class PrinterFilter:
    """Discards what a program sends to the printer, which must not appear on the screen."""

    def __init__(self) -> None:
        self._printing = False
        self._tail = b""

    def for_screen(self, data: bytes) -> bytes:
        kept, start = [], len(self._tail)
        data, searched = self._tail + data, 0
        while code := (_PRINTER_OFF if self._printing else _PRINTER_ON).search(data, searched):
            kept.append(code[0] if self._printing else data[start : code.end()])
            self._printing = not self._printing
            start = searched = code.end()
        self._tail = data[max(searched, len(data) - _TAIL) :]
        return b"".join(kept) + (b"" if self._printing else data[start:])

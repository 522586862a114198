"""A model of DEC's VT100, from measurements of its firmware. It shares no code with the product.

It has the advanced video option. Double-width rows, 132 columns and single shifts are left out.
"""

import math
from collections import deque
from typing import NamedTuple

ROWS, COLUMNS = 24, 80
XON, XOFF, CAN, SUB, ESC = 0x11, 0x13, 0x18, 0x1A, 0x1B
CHECKERBOARD = "▒"
BOLD, UNDERLINE, BLINK, REVERSE = 1, 4, 5, 7
ADAPTER_SECONDS = 0.016  # for which a USB adapter holds input before the host gets it

LINE_DRAWING = {chr(0x5F + n): shape for n, shape in enumerate(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")}
_CHARACTER_SETS = {"B": {}, "A": {"#": "£"}, "0": LINE_DRAWING}
_ANSI, _WIDTH, _SMOOTH, _ORIGIN, _WRAPAROUND, _NEW_LINE = 2, 3, 4, 6, 7, 20

# In milliseconds. A byte interrupts the processor when it arrives, so a burst slows the drawing.
_RECEIVE, _DROP = 0.25, 0.05
# Reading it from the buffer takes the first of these, and what it then does takes the others.
_BYTE, _PRINT, _MOVE, _ESCAPE, _SEQUENCE, _PARAMETER = 0.43, 0.32, 0.35, 0.45, 0.85, 0.3
_ERASE_CELL, _ERASE_ROW, _MARGINS, _SCROLL, _RELAYOUT = 0.0175, 0.265, 2.2, 4.5, 100
_FRAME = 1 / 60  # seconds
_SMOOTH_FRAMES = 10
_CAPACITY, _XOFF_AT, _XON_AT = 63, 32, 16  # One place of the 64 in its ring is always empty.


class VT100Cell(NamedTuple):
    """A character on the screen, and the SGR numbers of its attributes."""

    text: str = " "
    attributes: frozenset = frozenset()


_BLANK = VT100Cell()


class VT100:
    """The firmware's screen logic, which takes bytes at any speed."""

    def __init__(self, *, wraparound=True, smooth_scroll=False, ansi=True):
        self._set_up = wraparound, smooth_scroll, ansi
        self.checkerboards = 0
        self.cut_short = 0  # sequences whose last byte was printed, such as the q of DECSCA
        self.answers = b""
        self.reset()

    def reset(self):
        """As after switching it on."""
        self.wraparound, self.smooth_scroll, self.ansi = self._set_up
        self.cells = [[_BLANK] * COLUMNS for _ in range(ROWS)]
        self.row = self.column = self._top = self._shift = 0
        self._bottom = ROWS - 1
        self._attributes, self._sets = frozenset(), ("B", "B")
        self._origin = self._new_line = self._wrap_pending = False
        self._tabs = set(range(8, COLUMNS, 8))
        self._saved = 0, 0, self._attributes, self._sets, 0, False
        self._state, self._collected, self._vt52_row = self._print, "", None

    def lines(self):
        return ["".join([cell.text for cell in row]) for row in self.cells]

    def feed(self, data):
        for byte in data:
            if byte & 0x7F not in (0, 0x7F):
                self._spend(_RECEIVE)
                self._interpret(byte & 0x7F)

    def _spend(self, milliseconds):
        """Only a subclass keeps time."""

    def _await_scroll(self):
        """Only a subclass keeps time."""

    def _answer(self, text):
        self.answers += text.encode()

    def _interpret(self, byte):
        self._spend(_BYTE)
        if byte >= 0x20:
            self._state(chr(byte))
        elif byte == ESC:
            self._state, self._collected = self._escape, ""
        elif byte in (CAN, SUB):
            self.checkerboards += 1
            self._state = self._print
            self._print(CHECKERBOARD)
        else:
            self._control(chr(byte))

    def _print(self, character):
        # Nothing but printing in another column clears the flag.
        if self._wrap_pending and self.column == COLUMNS - 1:
            self.column = 0
            self._line_feed()
        shape = _CHARACTER_SETS[self._sets[self._shift]].get(character, character)
        self.cells[self.row][self.column] = VT100Cell(shape, self._attributes)
        self._wrap_pending = self.wraparound and self.column == COLUMNS - 1
        self.column = min(self.column + 1, COLUMNS - 1)
        self._spend(_PRINT)

    def _control(self, character):
        match character:
            case "\b":
                self.column = max(self.column - 1, 0)
            case "\t":
                self.column = min((t for t in self._tabs if t > self.column), default=COLUMNS - 1)
            case "\n" | "\v" | "\f":
                self._line_feed()
            case "\r":
                self.column = 0
            case "\x0e" | "\x0f":
                self._shift = int(character == "\x0e")
        self._spend(_MOVE * ("\b" <= character <= "\r"))

    def _line_feed(self):
        if self._new_line:
            self.column = 0
        if self.row == self._bottom:
            self._scroll(self._top, self._bottom)
        else:
            self.row = min(self.row + 1, ROWS - 1)

    def _reverse_index(self):
        if self.row == self._top:
            self._scroll(self._bottom, self._top)
        else:
            self.row = max(self.row - 1, 0)

    def _scroll(self, leaving, entering):
        del self.cells[leaving]
        self.cells.insert(entering, [_BLANK] * COLUMNS)

    def _escape(self, final):
        if final < "0":
            self._collected += final
            return
        self._state = self._print
        if final == "[" and self.ansi and not self._collected:
            self._state = self._sequence
            return
        self._spend(_ESCAPE)
        if self.ansi:
            self._ansi_escape(self._collected + final)
        elif not self._collected:
            self._vt52_escape(final)

    def _ansi_escape(self, name):
        match name:
            case "D":
                self._line_feed()
            case "E":
                self.column = 0
                self._line_feed()
            case "M":
                self._reverse_index()
            case "H":
                self._tabs.add(self.column)
            case "7":
                pen = self._attributes, self._sets, self._shift
                self._saved = self.row, self.column, *pen, self._origin
            case "8":
                self.row, self.column, *pen, self._origin = self._saved
                self._attributes, self._sets, self._shift = pen
            case "Z":
                self._answer("\x1b[?1;2c")
            case "c":
                self.reset()
            case "(A" | "(B" | "(0":
                self._sets = name[1], self._sets[1]
            case ")A" | ")B" | ")0":
                self._sets = self._sets[0], name[1]

    def _vt52_escape(self, final):
        match final:
            case "A" | "B" | "C" | "D":
                self._move(final, 1)
            case "F" | "G":
                self._sets = ("0", "0") if final == "F" else ("B", "B")
            case "H":
                self._address(1, 1)
            case "I":
                self._reverse_index()
            case "J" | "K":
                self._erase(final, 0)
            case "Y":
                self._state = self._vt52_address
            case "Z":
                self._answer("\x1b/Z")
            case "<":
                self._set_mode("?", _ANSI, True)
        self._spend(_SEQUENCE - _ESCAPE)

    def _vt52_address(self, character):
        # A row that was left without its column is kept for the next ESC Y.
        number = ord(character) - 32
        if self._vt52_row is None:
            self._vt52_row = number
            return
        self.row = self._vt52_row if self._vt52_row < ROWS else self.row
        self.column = number if number < COLUMNS else self.column
        self._state, self._vt52_row = self._print, None

    def _sequence(self, final):
        if "0" <= final <= "?":
            self._collected += final
            return
        self._state = self._print  # There are no intermediates: each ends the sequence.
        self.cut_short += final < "0"
        self._spend(_SEQUENCE)
        private = self._collected[:1] if self._collected >= "<" else ""
        fields = self._collected.removeprefix(private).split(";")
        if not all(field.isdigit() for field in fields if field):
            return
        numbers = [min(int(field or 0), 255) for field in fields]
        first, second, *_ = *numbers, 0
        if final in "Hf":
            self._address(first or 1, second or 1)
        elif final == "r":
            self._set_margins(first or 1, second or ROWS)
        elif final in "ABCD" and not private:
            self._move(final, first or 1)
        else:
            for number in numbers:
                self._select(private, number, final)
            self._spend(_PARAMETER * sum(map(bool, fields)) * (final in "hlm"))

    def _select(self, private, number, final):
        match final, number:
            case "J" | "K", 0 | 1 | 2:
                self._erase(final, number)
            case "m", 0:
                self._attributes = frozenset()
            case "m", _ if number in (BOLD, UNDERLINE, BLINK, REVERSE):
                self._attributes |= {number}
            case "h" | "l", _:
                self._set_mode(private, number, final == "h")
            case "g", 0:
                self._tabs.discard(self.column)
            case "g", 3:
                self._tabs.clear()
            case "c", 0:
                self._answer("\x1b[?1;2c")
            case "n", 5:
                self._answer("\x1b[0n")
            case "n", 6:
                self._answer(f"\x1b[{self.row - self._top * self._origin + 1};{self.column + 1}R")

    def _set_mode(self, private, number, on):
        if (private, number) == ("", _NEW_LINE):
            self._new_line = on
        elif private != "?":
            return
        elif number == _ANSI:
            self.ansi, self._sets, self._shift = on, ("B", "B"), 0
        elif number == _WIDTH:
            self._set_margins(1, ROWS)
            self._erase("J", 2)
            self._spend(_RELAYOUT)
        elif number == _SMOOTH:
            self.smooth_scroll = on
        elif number == _ORIGIN:
            self._origin = on
            self._address(1, 1)
        elif number == _WRAPAROUND:
            self.wraparound = on

    def _address(self, row, column):
        top, bottom = (self._top, self._bottom) if self._origin else (0, ROWS - 1)
        self.row, self.column = min(top + row - 1, bottom), min(column, COLUMNS) - 1

    def _move(self, way, count):
        if way == "A":
            self.row = max(self.row - count, self._top if self.row >= self._top else 0)
        elif way == "B":
            self.row = min(self.row + count, self._bottom if self.row <= self._bottom else ROWS - 1)
        elif way == "C":
            self.column = min(self.column + count, COLUMNS - 1)
        else:
            self.column = max(self.column - count, 0)

    def _set_margins(self, top, bottom):
        self._await_scroll()
        self._spend(_MARGINS)
        if top < bottom <= ROWS:
            self._top, self._bottom = top - 1, bottom - 1
            self._address(1, 1)

    def _erase(self, final, part):
        start, end = (0 if part else self.column), (self.column + 1 if part == 1 else COLUMNS)
        self.cells[self.row][start:end] = [_BLANK] * (end - start)
        self._spend(_ERASE_CELL * (end - start))
        if final == "J":
            for row in range(0 if part else self.row, self.row if part == 1 else ROWS):
                if row != self.row:
                    self.cells[row] = [_BLANK] * COLUMNS
                    self._spend(_ERASE_ROW + _ERASE_CELL * COLUMNS)


class TimedVT100(VT100):
    """A VT100 with its input buffer, XON/XOFF and speed, on a clock that the caller advances."""

    def __init__(self, *, auto_xon_xoff=True, **set_up):
        super().__init__(**set_up)
        self.now = self.busy_until = self._scroll_ends = 0.0
        self.lost = 0
        self.sent = deque()  # the time and the byte
        self._auto_xon_xoff = auto_xon_xoff
        self._buffer = deque()
        self._full = self._frozen = self._stopped = self._gliding = False

    @property
    def is_idle(self):
        return (self._frozen or not self._buffer) and self.busy_until <= self.now

    def run_to(self, time):
        while self._buffer and not self._frozen and self.busy_until <= time:
            self.now = self.busy_until = max(self.now, self.busy_until)
            byte = self._buffer.popleft()
            if len(self._buffer) == _XON_AT:
                self._full = False
                self._signal()
            self._interpret(byte)
        self.now = time

    def deliver(self, byte):
        """A byte's stop bit has just arrived."""
        is_fill = byte & 0x7F in (0, 0x7F)
        self.busy_until = max(self.busy_until, self.now)
        self._spend(_DROP if is_fill else _RECEIVE)
        if is_fill:
            return
        if len(self._buffer) == _CAPACITY:
            self.lost += 1
            self._buffer[1] = SUB
        else:
            self._buffer.append(byte & 0x7F)
        if len(self._buffer) >= _XOFF_AT:
            self._full = True
            self._signal()

    def press_no_scroll(self):
        self._frozen = self._auto_xon_xoff and not self._frozen
        self._signal()

    def _signal(self):
        # It never repeats itself, even if the host goes on after an XOFF.
        if self._auto_xon_xoff and self._stopped != (self._full or self._frozen):
            self._stopped = not self._stopped
            self.sent.append((self.now, XOFF if self._stopped else XON))

    def _answer(self, text):
        self.sent.extend((self.busy_until, byte) for byte in text.encode())

    def _spend(self, milliseconds):
        self.busy_until += milliseconds / 1000

    def _await_scroll(self):
        self.busy_until = max(self.busy_until, self._scroll_ends)

    def _scroll(self, leaving, entering):
        super()._scroll(leaving, entering)
        if self._gliding and not self.smooth_scroll and self.busy_until < self._scroll_ends:
            # A jump in the middle of a smooth scroll corrupts the firmware's list of rows.
            self.cells = [[VT100Cell(CHECKERBOARD)] * COLUMNS for _ in range(ROWS)]
        self._await_scroll()
        self._spend(_SCROLL)
        self._gliding = self.smooth_scroll
        next_frame = math.ceil(self.busy_until / _FRAME) * _FRAME
        if self.smooth_scroll:
            self.busy_until = next_frame
            self._scroll_ends = next_frame + (_SMOOTH_FRAMES - 1) * _FRAME
        elif abs(leaving - entering) < ROWS - 1:
            self._scroll_ends = next_frame  # Text goes on meanwhile, but another scroll waits.


class Cable:
    """An 8N1 line and a USB adapter between a host and a TimedVT100.

    All that the host has written arrives, whatever the terminal has said since.
    """

    def __init__(self, terminal, baud, delay=ADAPTER_SECONDS):
        self.terminal, self.delay = terminal, delay
        self.now = 0.0
        self.written = b""
        self.xoffs = 0
        self._byte_seconds = 10 / baud
        self._to_terminal, self._to_host = deque(), deque()  # the time of arrival and the byte

    @property
    def is_idle(self):
        return not (self._to_terminal or self._to_host) and self.terminal.is_idle

    @property
    def next_input_at(self):
        return self._to_host[0][0] if self._to_host else math.inf

    def write(self, data):
        self.written += data
        for byte in data:
            self._queue(self._to_terminal, self.now, byte)

    def type(self, keys):
        for byte in keys:
            self._queue(self._to_host, self.now + self.delay, byte)

    def _queue(self, queue, start, byte):
        queue.append((max(start, queue[-1][0] if queue else 0) + self._byte_seconds, byte))

    def read(self):
        data = b""
        while self.next_input_at <= self.now:
            data += bytes([self._to_host.popleft()[1]])
        return data

    def run_to(self, time):
        while self._to_terminal and self._to_terminal[0][0] <= time:
            arrival, byte = self._to_terminal.popleft()
            self.terminal.run_to(arrival)
            self.terminal.deliver(byte)
        self.terminal.run_to(time)
        self.now = time
        while self.terminal.sent:
            at, byte = self.terminal.sent.popleft()
            self.xoffs += byte == XOFF
            self._queue(self._to_host, at + self.delay, byte)

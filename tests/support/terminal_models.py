"""Models of the VT52, H19, TeleVideo 912, Kaypros and Osborne 1, sharing no code with the product.

Each has the codes that we send and that tests/samples/other-firmware.jsonl uses; any other is noted
in `unknown`. Times are in milliseconds. They were measured on the firmware in a simulator, unless a
comment says otherwise. A `Cable` delivers the bytes.
"""

import re
from collections import deque

ROWS, COLUMNS = 24, 80
XON, XOFF = 0x11, 0x13
ESC = "\x1b"


class Model:
    """A screen, an input buffer, and a processor that takes time over each byte.

    A subclass's `_obey` is a generator, which is sent the rest of a sequence's characters.
    """

    RATES = ()
    CAPACITY = 1  # bytes that can wait
    BYTE_MS = 0.0  # for any byte, before the time of what it does
    WIDTH = COLUMNS  # of the display memory

    def __init__(self):
        self.cells = [[" "] * self.WIDTH for _ in range(ROWS)]
        self.row = self.column = self.lost = 0
        self.now = self.busy_until = 0.0
        self.wraps, self.frozen = True, False
        self.unknown = []
        self.sent = deque()  # the time and the byte
        self._buffer = deque()
        self._interpreter = self._interpret()
        next(self._interpreter)

    def lines(self):
        """A cell in reverse video or in the graphics set has more after its first character."""
        return ["".join(cell[0] for cell in row[:COLUMNS]) for row in self.cells]

    @property
    def is_idle(self):
        return (self.frozen or not self._buffer) and self.busy_until <= self.now

    def run_to(self, time):
        while self._buffer and not self.frozen and self.busy_until <= time:
            self.now = self.busy_until = max(self.now, self.busy_until)
            self._spend(self.BYTE_MS)
            self._interpreter.send(self._take())
        self.now = time

    def deliver(self, byte):
        """A byte's stop bit has just arrived."""
        if len(self._buffer) < self.CAPACITY:
            self._buffer.append(chr(byte & 0x7F))
        else:
            self._overflow(chr(byte & 0x7F))

    def _overflow(self, character):
        self.lost += character != "\0"

    def _take(self):
        return self._buffer.popleft()

    def _spend(self, milliseconds):
        self.busy_until += milliseconds / 1000

    def _interpret(self):
        while True:
            code = yield
            if code == ESC:
                code += yield
            if " " <= code <= "~":
                self._print(code)
            else:
                yield from self._obey(code)

    def _print(self, cell):
        self.cells[self.row][self.column] = cell
        self._right(wrap=self.wraps)

    def _right(self, wrap):
        if self.column < self.WIDTH - 1:
            self.column += 1
        elif wrap:
            self.column = 0
            self._line_feed()

    def _left(self, wrap):
        if self.column:
            self.column -= 1
        elif wrap:
            self.row, self.column = (self.row - 1) % ROWS, self.WIDTH - 1

    def _line_feed(self):
        if self.row < ROWS - 1:
            self.row += 1
        else:
            self._scroll()

    def _scroll(self):
        self._delete_row(0)

    def _delete_row(self, row):
        del self.cells[row]
        self.cells.append([" "] * self.WIDTH)

    def _insert_row(self, row):
        self.cells.insert(row, [" "] * self.WIDTH)
        self.cells.pop()

    def _insert_cell(self):
        self.cells[self.row].insert(self.column, " ")
        self.cells[self.row].pop()

    def _delete_cell(self):
        del self.cells[self.row][self.column]
        self.cells[self.row].append(" ")

    def _erase_line(self):
        self.cells[self.row][self.column :] = " " * (self.WIDTH - self.column)

    def _erase_below(self):
        self._erase_line()
        self.cells[self.row + 1 :] = [[" "] * self.WIDTH for _ in range(self.row + 1, ROWS)]

    def _clear(self):
        self.row = self.column = 0
        self._erase_below()

    def _coordinates(self):
        return ord((yield)) - 32, ord((yield)) - 32

    @property
    def _share_below(self):
        """The share of the screen's rows from the cursor's down."""
        return (ROWS - self.row) / ROWS


class VT52(Model):
    """DEC's VT52. It keeps up with its fastest line; the size of its buffer is unchecked."""

    RATES = 75, 110, 150, 300, 600, 1200, 2400, 4800, 9600
    CAPACITY = 13

    def __init__(self):
        super().__init__()
        self.wraps = self.holds_screen = self.graphics = False

    def deliver(self, byte):
        if byte & 0x7F not in (0, 0x7F):
            super().deliver(byte)

    def _print(self, cell):
        super()._print(cell + "g" * (self.graphics and cell[0] >= "^"))

    def _scroll(self):
        if self.holds_screen:
            self.frozen = True
            self.sent.append((self.now, XOFF))
        else:
            super()._scroll()

    def _obey(self, code):
        match code.replace(ESC, "ESC "):
            case "\b" | "ESC D":
                self._left(wrap=False)
            case "\t":
                self.column = min(
                    (self.column | 7) + 1 if self.column < 72 else self.column + 1, 79
                )
            case "\n":
                self._line_feed()
            case "\r":
                self.column = 0
            case "ESC A":
                self.row = max(self.row - 1, 0)
            case "ESC B":
                self.row = min(self.row + 1, ROWS - 1)
            case "ESC C":
                self._right(wrap=False)
            case "ESC F" | "ESC G":
                self.graphics = code[1] == "F"
            case "ESC H":
                self.row = self.column = 0
            case "ESC I" if self.row:
                self.row -= 1
            case "ESC I":
                self._insert_row(0)
            case "ESC J":
                self._erase_below()
            case "ESC K":
                self._erase_line()
            case "ESC Y":
                row, column = yield from self._coordinates()
                self.row = row if 0 <= row < ROWS else self.row
                self.column = column if 0 <= column < COLUMNS else self.column
            case "ESC [" | "ESC \\":
                self.holds_screen = code[1] == "["
            case "\a" | "ESC =" | "ESC >":
                pass
            case _:
                self.unknown.append(code)


class H19(VT52):
    """The Heath H19, in either mode, with its wrap switch on."""

    RATES = 110, 150, 300, 600, 1200, 1800, 2000, 2400, 3600, 4800, 7200, 9600, 19200
    CAPACITY, XOFF_AT, XON_AT = 128, 112, 96
    BYTE_MS = 1.0  # The mean of text, which is quicker, and of sequences.
    # The time of ESC N is fitted to the recorded overrun.
    EXTRA_MS = (("EJ", 14), ("K", 0.6), ("LM", 24), ("N", 3.695))
    ANSI_MODE = (("2J", "E"), ("J", "J"), ("K", "K"), ("1A", "A"), ("1B", "B"), ("1C", "C"),
                 ("1L", "L"), ("1M", "M"), ("1P", "N"), ("4h", "@"), ("4l", "O"), ("7m", "p"),
                 ("m", "q"), ("11m", "G"), ("H", "H"), (">3;8;9l", "\\"))  # fmt: skip

    def __init__(self, ansi=False):
        super().__init__()
        self.wraps, self.ansi = True, ansi
        self.reverse = self.inserting = self._stopped = False

    def deliver(self, byte):
        if byte and len(self._buffer) >= self.XOFF_AT:
            self._stopped = True
            self.sent.append((self.now, XOFF))
        super().deliver(byte)

    def _take(self):
        if self._stopped and len(self._buffer) <= self.XON_AT:
            self._stopped = False
            self.sent.append((self.now, XON))
        return super()._take()

    def _print(self, cell):
        if self.inserting:
            self._insert_cell()
            self._spend(2.5)
        super()._print(cell + "r" * self.reverse)

    def _obey(self, code):
        if self.ansi and code == ESC + "[":
            while not (code := code + (yield))[-1].isalpha():
                pass
            if place := re.fullmatch(r"..(\d+);(\d+)H", code):
                self.row, self.column = int(place[1]) - 1, int(place[2]) - 1
                return
            code = ESC + dict(self.ANSI_MODE).get(code[2:], code[1:])
        elif self.ansi and code == ESC + "M":
            code = ESC + "I"
        self._spend(sum(ms for finals, ms in self.EXTRA_MS if code[1:] in tuple(finals)))
        match code.replace(ESC, "ESC "):
            case "ESC E":
                self._clear()
            case "ESC L":
                self._insert_row(self.row)
                self.column = 0
            case "ESC M":
                self._delete_row(self.row)
                self.column = 0
            case "ESC N":
                self._delete_cell()
            case "ESC @" | "ESC O":
                self.inserting = code[1] == "@"
            case "ESC p" | "ESC q":
                self.reverse = code[1] == "p"
            case "ESC <":
                self.ansi = True
            case "ESC y":
                if (yield) == "3":
                    self.holds_screen = False
            case _:
                yield from super()._obey(code)


class ADM3ALike(Model):
    """The codes that the TeleVideo, the Kaypros and the Osborne take from the ADM-3A."""

    CLEAR_MS = SCROLL_MS = 0.0
    STOPS_AT_EDGES = False

    def _scroll(self):
        super()._scroll()
        self._spend(self.SCROLL_MS)

    def _address(self, row, column):
        self.row, self.column = row % ROWS, column % self.WIDTH

    def _obey(self, code):
        match code.replace(ESC, "ESC "):
            case "\b":
                self._left(wrap=not self.STOPS_AT_EDGES)
            case "\n":
                self._line_feed()
            case "\v":
                self.row = max(self.row - 1, 0) if self.STOPS_AT_EDGES else (self.row - 1) % ROWS
            case "\f":
                self._right(wrap=not self.STOPS_AT_EDGES)
            case "\r":
                self.column = 0
            case "\x1a":
                self._clear()
                self._spend(self.CLEAR_MS)
            case "\x1e":
                self.row = self.column = 0
            case "ESC =":
                self._address(*(yield from self._coordinates()))
            case "\0" | "\a":
                pass
            case _:
                self.unknown.append(code)


class TeleVideo912(ADM3ALike):
    """The TeleVideo 912C or 920C.

    It has no interrupt for its UART, and now and then looks at it too late for a line at 19200
    baud. How often, and when first, are fitted to the recorded loss.
    """

    RATES = 75, 110, 150, 300, 600, 1200, 2400, 4800, 9600, 19200
    CAPACITY, BYTE_MS, CLEAR_MS, SCROLL_MS = 240, 0.65, 43, 1.5
    LATE_FIRST, LATE_EVERY, LATE_FOR = 0.153, 0.25, 0.001  # seconds

    def __init__(self, automatic_cr_lf=False):
        super().__init__()
        self._automatic_cr_lf = automatic_cr_lf
        self._unread = None  # the period in which the last byte came, if the UART may still hold it

    def deliver(self, byte):
        period, phase = divmod(self.now - self.LATE_FIRST, self.LATE_EVERY)
        is_late = phase < self.LATE_FOR
        if is_late and self._unread == period:
            self.lost += 1
            if self._buffer:
                self._buffer.pop()
        self._unread = period if is_late and byte else None
        if byte:
            super().deliver(byte)

    def _obey(self, code):
        match code.replace(ESC, "ESC "):
            case "\r" if self._automatic_cr_lf:
                self.column = 0
                self._line_feed()
            case "ESC T":
                self._erase_line()
                self._spend(8.5)
            case "ESC y":
                self._erase_below()
                self._spend(self.CLEAR_MS * self._share_below)
            case "ESC E" | "ESC R":
                (self._insert_row if code[1] == "E" else self._delete_row)(self.row)
                self.column = 0
                self._spend(113 * self._share_below)
            case "ESC Q" | "ESC W":
                (self._insert_cell if code[1] == "Q" else self._delete_cell)()
                self._spend(25)
            case "ESC '" | "ESC (":
                pass
            case _:
                yield from super()._obey(code)


class Kaypro(ADM3ALike):
    """A Kaypro that runs a terminal program with no buffer. Its UART holds three bytes."""

    RATES = 50, 75, 110, 134, 150, 300, 600, 1200, 1800, 2000, 2400, 3600, 4800, 7200, 9600, 19200
    CAPACITY = 3
    BYTE_MS = 0.3  # The terminal program's third of this is a guess.
    ERASE_LINE_MS = 0.0

    def _overflow(self, character):
        self.lost += 1
        self._buffer[-1] = character

    def _obey(self, code):
        match code.replace(ESC, "ESC "):
            case "\x18":
                self._erase_line()
                self._spend(self.ERASE_LINE_MS)
            case "\x17":
                self._erase_below()
                self._spend(self.CLEAR_MS * self._share_below)
            case "ESC E":
                self._insert_line()
            case "ESC R":
                self._delete_line()
            case _:
                yield from super()._obey(code)


class KayproII(Kaypro):
    """The Kaypro II, with ROM 81-149C."""

    CLEAR_MS, SCROLL_MS, ERASE_LINE_MS = 25.8, 17, 0.7
    STOPS_AT_EDGES = True

    def _take(self):
        # On a blank the cursor is drawn as an underscore, so a real one is erased with it.
        if self.cells[self.row][self.column] == "_":
            self.cells[self.row][self.column] = " "
        return super()._take()

    def _scroll(self):
        super()._scroll()
        self.column = 0

    def _insert_line(self):
        self._insert_row(self.row)
        self.column = 0
        self._spend(self.CLEAR_MS * self._share_below)

    def _delete_line(self):
        self._delete_row(self.row)
        self.column = 0
        self._spend(self.CLEAR_MS * self._share_below)

    def _obey(self, code):
        if code == "\0":
            self._print("␀")
        else:
            yield from super()._obey(code)


class Kaypro84(Kaypro):
    """A Kaypro of 1984, with ROM 81-292A. It moves whichever half of the screen is smaller."""

    CLEAR_MS, SCROLL_MS, ERASE_LINE_MS = 169.5, 6.8, 6.7

    def _address(self, row, column):
        if 0 <= row < ROWS and 0 <= column < COLUMNS:
            self.row, self.column = row, column

    def _insert_line(self):
        """It splits the row at the cursor."""
        rest = self.cells[self.row][self.column :]
        self._erase_line()
        if self.row < ROWS - 1:
            self._insert_row(self.row + 1)
            self.cells[self.row + 1][: len(rest)] = rest
        self._spend(37 + 11.7 * self.row if self.row < 12 else 7 + 12.4 * (23 - self.row))

    def _delete_line(self):
        self._delete_row(self.row)
        self._spend(min(19 + 12.4 * self.row, 7 + 11.7 * (23 - self.row)))


class Osborne1(ADM3ALike):
    """The Osborne 1 with ROM 1.44, and a terminal program with no buffer. Its UART holds one byte.

    As sold it had only 300 and 1200 baud; the faster rates need a change to its board.
    """

    RATES = 300, 600, 1200, 2400, 9600, 19200
    WIDTH = 128
    BYTE_MS, CLEAR_MS, SCROLL_MS = 0.35, 43.2, 1.5

    def _obey(self, code):
        match code.replace(ESC, "ESC "):
            case "ESC T":
                self._erase_line()
                self._spend(1.5)
            case "ESC E" | "ESC R":
                top = self.cells[0].copy()
                (self._insert_row if code[1] == "E" else self._delete_row)(self.row)
                if code[1] == "E" and not self.row:
                    self.cells[0] = top
                self.column = 0
                self._spend(34 * self._share_below)
            case "ESC W":
                self._delete_cell()
                if self.row < ROWS - 1:
                    self.cells[self.row + 1][0] = " "
                self._spend(1.5)
            case _:
                yield from super()._obey(code)


class Osborne80(Osborne1):
    """An Osborne 1 whose CP/M is set up to wrap after column 80."""

    WIDTH = 80

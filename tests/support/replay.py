"""A screen that obeys a terminal's codes as terminfo gives them. It shares no code with ours."""

import curses
import os
import re
import subprocess

_SIMPLE = """
    sgr0 rmso rmul smso smul bold dim blink rev civis cnorm bel smacs rmacs smir rmir
    dch1 ich1 il1 dl1 el ed clear home cr cuu1 cud1 cub1 cuf1 ri ind
"""
_COUNTED = "cuu cud cub cuf ich dch il dl"
_SET_UP = "is1 is2 is3 smcup smkx"
_ATTRIBUTES = ("sgr0", "rmso", "rmul", "smso", "smul", "bold", "dim", "blink", "rev")
# What ASCII's own controls do, unless the entry gives them another meaning.
_ASCII = {b"\r": "cr", b"\n": "ind", b"\b": "cub1", b"\a": "bel"}
_SGR = re.compile(rb"\x1b\[[0-9;]*m")
_SEVEN_BITS = bytes(range(128)) * 2


def terminfo_entry(name):
    """An entry's flags, numbers and strings, from infocmp."""
    listing = subprocess.check_output(["infocmp", "-1", name], encoding="latin-1")
    entry = {}
    for key, kind, value in re.findall(r"(?m)^\t(\w+)(?:([#=])(.*))?,$", listing):
        entry[key] = _unescape(value) if kind == "=" else int(value or "1", 0)
    return entry


def _unescape(text):
    def character(match):
        code = match[0][1:]
        if match[0][0] == "^":
            return "\x7f" if code == "?" else chr(ord(code) & 31)
        if code.isdigit():
            return chr(int(code, 8) or 128)
        return {"E": "\x1b", "n": "\n", "r": "\r", "s": " "}.get(code, code)

    return re.sub(r"\\[0-7]{3}|\\.|\^.", character, text).encode("latin-1")


def _expand(string, *values):
    """The bytes that ncurses would send, without delays and top bits."""
    if values:
        string = curses.tparm(string, *values)
    return re.sub(rb"\$<[\d.*/]+>", b"", string).translate(_SEVEN_BITS)


class Replay:
    """It fails on a code that the entry lacks, and on a write to the bottom right cell.

    It starts full of other text, and drops NUL and the entry's pad character, as terminals do.
    Until the screen is first cleared or addressed it skips unknown bytes, which are set-up strings.
    """

    def __init__(self, entry):
        with open(os.devnull, "w") as nowhere:
            curses.setupterm("dumb", nowhere.fileno())  # tparm needs some terminal to be set up.
        self.entry, self.rows, self.columns = entry, entry["lines"], entry["cols"]
        self.cells = [["?"] * self.columns for _ in range(self.rows)]
        self.row = self.column = 3
        self.started = self.inserting = False
        self._waiting = b""
        self._lacks = entry.get("lacks", b"~" if "hz" in entry else b"")  # not to be sent alone
        codes = {code: (name,) for code, name in _ASCII.items() if code not in self._lacks}
        codes |= {_expand(entry[name]): ("set_up",) for name in _SET_UP.split() if name in entry}
        for name in (*_COUNTED.split(), "hpa", "vpa"):
            for count in range(self.columns) if name in entry else ():
                codes[_expand(entry[name], count)] = name, count
        codes |= {_expand(entry[name]): (name,) for name in _SIMPLE.split() if name in entry}
        for row in range(self.rows):
            for column in range(self.columns):
                codes[_expand(entry["cup"], row, column)] = "cup", row, column
        codes.pop(b"", None)
        self._codes = codes
        self._lengths = sorted({len(code) for code in codes}, reverse=True)

    def feed(self, data):
        self._waiting += data

    def lines(self):
        """The rows, after all that was fed. Call it only when no code is half sent."""
        data = self._waiting.translate(None, b"\0" + self.entry.get("pad", b""))
        data, self._waiting, at = data.translate(_SEVEN_BITS), b"", 0
        while at < len(data):
            at += self._obey(data[at : at + self._lengths[0] + 20])
        return ["".join(row) for row in self.cells]

    def _obey(self, data):
        """Obey the longest code at the start of `data`, and return its length."""
        for length in self._lengths:
            if len(data) >= length and (action := self._codes.get(data[:length])):
                self.started |= action[0] in ("clear", "cup", "home", "vpa")
                if self.started:
                    self._act(*action)
                return length
        if "sgr" in self.entry and (attributes := _SGR.match(data)):
            return attributes.end()
        if self.started:
            is_text = 32 <= data[0] < 127 and data[0] not in self._lacks
            assert is_text, f"the entry has no code {data[:12]!r}"
            self._print(chr(data[0]))
        return 1

    def _print(self, character):
        assert self.column < self.columns, "printing went on past the last column"
        is_last = (self.row, self.column) == (self.rows - 1, self.columns - 1)
        assert not is_last, "writing the bottom right cell may scroll"
        if self.inserting:
            self._act("ich1")
        self.cells[self.row][self.column] = character
        self.column += 1
        if self.column == self.columns and "am" in self.entry and "xenl" not in self.entry:
            self.row, self.column = self.row + 1, 0

    def _act(self, name, *values):
        cells, row, column = self.cells, self.row, self.column
        count, blank = values[0] if values else 1, [" "] * self.columns
        match name.removesuffix("1"):
            case "cup":
                self.row, self.column = values
            case "hpa" | "cr":
                self.column = count if values else 0
            case "vpa":
                self.row = count
            case "home":
                self.row = self.column = 0
            case "clear":
                self._act("home")
                self._act("ed")
            case "el":
                cells[row][column:] = blank[column:]
            case "ed":
                self._act("el")
                cells[row + 1 :] = [blank.copy() for _ in cells[row + 1 :]]
            case "ind" if row == self.rows - 1:
                cells[:] = [*cells[1:], blank]
            case "ri" if row == 0:
                cells[:] = [blank, *cells[:-1]]
            case "cud" | "ind":
                self.row += count
            case "cuu" | "ri":
                self.row -= count
            case "cuf":
                self.column += count
            case "cub":
                self.column -= count
            case "il":
                cells[row:] = ([blank.copy() for _ in range(count)] + cells[row:])[:-count]
            case "dl":
                cells[row:] = cells[row + count :] + [blank.copy() for _ in range(count)]
            case "ich":
                cells[row][column:] = (blank[:count] + cells[row][column:])[:-count]
            case "dch":
                cells[row][column:] = cells[row][column + count :] + blank[:count]
            case "smir" | "rmir":
                self.inserting = name == "smir"
            case _ if name in _ATTRIBUTES and self.entry.get("xmc"):
                self._print(" ")
        assert 0 <= self.row < self.rows and 0 <= self.column <= self.columns, (
            f"{name} left the screen"
        )

"""Runs `curses_editor` on an emulated terminal, and compares the screens with its beliefs."""

import contextlib
import json
import os
import pty
import subprocess
import sys
import tempfile
import tty

from robots.crt.describe.entry import standard_entry
from robots.crt.describe.export import export
from robots.crt.describe.terminfo import system_listing
from robots.crt.draw.style import Style, rendition
from robots.crt.emulator.emulator import Emulator
from robots.crt.glyphs import LINE_DRAWING

from . import curses_editor


def record(description, seed, refreshes, terminfo):
    """The bytes of each refresh, padding included, beside what curses then believed."""
    master, slave = pty.openpty()
    tty.setraw(slave)
    env = {**os.environ, "TERM": description.name, "TERMINFO": terminfo, "LC_ALL": "C"}
    env |= {"LINES": str(description.rows), "COLUMNS": str(description.columns)}
    words = [sys.executable, "-S", curses_editor.__file__, str(seed), str(refreshes)]
    with tempfile.TemporaryFile() as said, open(master, "rb", buffering=0) as line:
        with subprocess.Popen(words, stdin=slave, stdout=slave, stderr=said, env=env) as program:
            os.close(slave)
            sent = b""
            with contextlib.suppress(OSError):  # Linux's way to say that the program has gone
                while more := line.read(65536):
                    sent += more
        said.seek(0)
        if program.returncode:
            raise RuntimeError(said.read().decode().strip().rpartition("\n")[2])
        return list(zip(sent.split(curses_editor.MARK)[:-1], json.load(said), strict=True))


def first_fault(description, seed=1, refreshes=25):
    """None if every screen is right. A terminal that terminfo lacks has its entry exported."""
    emulator, entry = Emulator(description.without_faults()), system_listing(description.name)
    with tempfile.TemporaryDirectory() as folder:
        if entry is None:
            source = export(description).source.encode()
            subprocess.run(["tic", "-x", "-o", folder, "-"], input=source, check=True)
            entry = standard_entry(description)
        recording = record(description, seed, refreshes, folder)
    for number, (sent, belief) in enumerate(recording):
        emulator.feed(sent)
        if fault := _fault(emulator.frame, belief, entry, description.lower_case):
            return f"refresh {number}: {fault}"
    return None


def _looks(letter, pairs):
    """A line-drawing letter's glyph, and others that the terminal shows with the same byte."""
    own = dict(zip(pairs[::2].decode("latin-1"), pairs[1::2], strict=False))
    if letter not in own:
        return {LINE_DRAWING[letter], *"+-|"}
    alike = {LINE_DRAWING.get(other) for other, byte in own.items() if byte == own[letter]}
    return alike | ({chr(own[letter])} & set("+-|!:"))


def _fault(frame, belief, entry, lower_case):
    graphic, styled, standout = (
        {*map(tuple, belief[kind])} for kind in ("graphic", "styled", "standout")
    )
    # ncurses uses neither line drawing nor attributes where those take a cell.
    takes_cells = "xmc" in entry.numbers
    pairs = b"" if entry.numbers.get("xmc") else entry.strings.get("acsc", b"")
    shows_standout = entry.strings.get("smso") and not (takes_cells or "ncv" in entry.numbers)
    for row, line in enumerate(belief["lines"]):
        for column, char in enumerate(line):
            place, (shown, style) = (row, column), frame.cell(row, column)
            wanted = _looks(char, pairs) if place in graphic else {char}
            if not lower_case:
                wanted |= {chr(ord(each) - 32) for each in wanted if "`" <= each <= "~"}
            if shown not in wanted:
                return f"{shown!r} for {char!r} at {place}"
            # Some terminals make text stand out by dimming the rest.
            attributes = rendition(style).attributes & ~Style.DIM
            if attributes and char != " " and place not in styled:
                return f"plain text has attributes at {place}"
            stands_out = shows_standout and place in standout and char != " "
            if stands_out and not style and not _has_dim_text(frame):
                return f"standout is plain at {place}"
    if frame.cursor != tuple(belief["cursor"]):
        return f"the cursor is at {frame.cursor}, not {tuple(belief['cursor'])}"
    return None


def _has_dim_text(frame):
    return any(style & Style.DIM for row in range(frame.rows) for style in frame.row(row).styles)

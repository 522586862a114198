"""Imports every terminfo entry, and checks it against ncurses' own address bytes."""

import re
import subprocess
import sys

from robots.crt import CrtError, update
from robots.crt.describe.terminfo import system_entry
from robots.crt.emulator.emulator import Emulator

from .frames import round_frames

_TPARM = """
import curses, sys
curses.setupterm(sys.argv[1], 1)
numbers = list(map(int, sys.argv[2:]))
for row, column in zip(numbers[::2], numbers[1::2]):
    print(curses.tparm(curses.tigetstr("cup"), row, column).hex())
"""


def entry_names():
    listing = subprocess.check_output(["toe", "-a"], encoding="latin-1")
    return sorted({line.split()[0] for line in listing.splitlines()})


def addresses_agree(description, name):
    rows, columns = description.rows, description.columns
    places = [(n % rows, n % columns) for n in range(max(rows, columns))] + [
        (rows - 1, 0),
        (0, columns - 1),
    ]
    words = [sys.executable, "-S", "-c", _TPARM, name, *(str(n) for place in places for n in place)]
    theirs = subprocess.check_output(words, text=True).split("\n")[:-1]
    template = description.template("address")
    unpadded = [re.sub(rb"\$<[\d.]+[*/]*>", b"", bytes.fromhex(line)) for line in theirs]
    return unpadded == [template.expand(*place) for place in places]


def draws_correctly(description):
    """Whether a few turns come out right in the emulator of this description."""
    if description.rows < 12 or description.columns < 32:
        return True
    emulator, shown = Emulator(description), None
    for frame in round_frames(description.rows, description.columns, 9, 0, turns=3):
        emulator.feed(update(description, shown, frame, 9600))
        wanted = [line if description.lower_case else line.upper() for line in frame.lines()]
        if (emulator.frame.lines(), emulator.frame.cursor) != (wanted, frame.cursor):
            return False
        shown = frame
    return True


def verdict(name):
    try:
        description = system_entry(name)
    except CrtError as error:
        return (
            "no cursor addressing" if "no cursor addressing" in str(error) else f"refused: {error}"
        )
    if not addresses_agree(description, name):
        return f"WRONG address bytes: {name}"
    return "right" if draws_correctly(description) else f"WRONG in the emulator: {name}"


def main():
    from collections import Counter
    from multiprocessing import Pool

    with Pool() as pool:
        counts = Counter(pool.map(verdict, entry_names(), 20))
    for outcome, count in counts.most_common():
        print(f"{count:5} {outcome}")

"""A real curses program that scrolls and edits at random, and says what it believes is shown.

It runs as a child on a pty, since curses holds one terminal. After each refresh it sends MARK to
the terminal, and at the end it writes its beliefs to standard error as JSON.
"""

import contextlib
import curses
import json
import os
import random
import sys

MARK = b"\xfe\xfd\xfe"
WORDS = "the quick brown fox jumps over lazy dogs 0123456789 (a+b)=c; <tag/> [x] @home #1"
STYLES = (curses.A_STANDOUT, curses.A_UNDERLINE, curses.A_BOLD, curses.A_REVERSE, curses.A_DIM)


def text(dice, width):
    pieces = [*WORDS.split(), "=" * 14, " " * 12, "\t"]
    return " ".join(dice.choices(pieces, k=width // 5 + 1))[: dice.randint(1, width)]


def edit(screen, dice):
    rows, columns = screen.getmaxyx()
    # Many terminals cannot write their last cell, so the last row is only scrolled and cleared.
    row, column = dice.randrange(max(1, rows - 1)), dice.randrange(columns)
    screen.move(row, column)
    match dice.randrange(11):
        case 0 | 1:
            style = dice.choice(STYLES) | dice.choice((0, 0, *STYLES))
            colour = curses.color_pair(dice.randrange(3)) if curses.has_colors() else 0
            screen.addstr(
                text(dice, columns - column).expandtabs()[: columns - column], style | colour
            )
        case 2:
            screen.insstr(text(dice, 6))
        case 3:
            for _ in range(dice.randint(1, 5)):
                screen.delch()
        case 4:
            screen.insdelln(dice.choice((-3, -1, 1, 2)))
        case 5:
            screen.setscrreg(*sorted(dice.sample(range(rows), 2)))
            screen.scroll(dice.choice((-2, -1, 1, 3)))
            screen.setscrreg(0, rows - 1)
        case 6:
            screen.scroll(dice.choice((-1, 1, 1, 4)))
        case 7:
            screen.clrtobot() if row > rows * 3 // 4 else screen.clrtoeol()
        case 8:
            screen.addstr(row, 0, " " * column)
        case 9:
            screen.derwin(3, 7, min(row, rows - 4), min(column, columns - 8)).box()
            screen.touchwin()
        case _:
            screen.addstr(row, 0, text(dice, columns))


def belief(screen):
    rows, columns = screen.getmaxyx()
    cursor = screen.getyx()
    lines = [screen.instr(row, 0, columns).decode("latin-1") for row in range(rows)]
    cells = [[screen.inch(row, column) for column in range(columns)] for row in range(rows)]
    screen.move(*cursor)

    def having(bits):
        return [(r, c) for r in range(rows) for c in range(columns) if cells[r][c] & bits]

    return {
        "lines": lines,
        "cursor": cursor,
        "graphic": having(curses.A_ALTCHARSET),
        "styled": having(curses.A_ATTRIBUTES & ~curses.A_ALTCHARSET),
        "standout": having(curses.A_STANDOUT),
    }


def main(seed, refreshes):
    dice, screen, beliefs = random.Random(seed), curses.initscr(), []
    curses.nonl()
    curses.typeahead(-1)
    for switch in (screen.keypad, screen.idlok, screen.idcok, screen.scrollok):
        switch(True)
    if curses.has_colors():
        curses.start_color()
        curses.init_pair(1, curses.COLOR_RED, curses.COLOR_BLACK)
        curses.init_pair(2, curses.COLOR_YELLOW, curses.COLOR_BLUE)
    rows, columns = screen.getmaxyx()
    for row in range(rows - 1):
        screen.addstr(row, 0, text(dice, columns - 1).expandtabs()[: columns - 1])
    for _ in range(refreshes):
        for _ in range(dice.randint(1, 3)):
            with contextlib.suppress(curses.error, ValueError):  # on a very small screen
                edit(screen, dice)
        screen.move(rows - 1, columns - 1)
        screen.clrtoeol()
        screen.move(dice.randrange(rows), dice.randrange(columns))
        screen.refresh()
        os.write(1, MARK)
        beliefs.append(belief(screen))
    json.dump(beliefs, sys.stderr)
    sys.stderr.flush()
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

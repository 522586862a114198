"""Real ncurses drawing given frames. It runs as a child, since curses holds one terminal.

Reads a pickled list of frames on standard input and writes ncurses' output, with MARK after
each frame. Output is a pty set to a baud rate, so ncurses pads as it would on such a line.
"""

import contextlib
import curses
import os
import pickle
import subprocess
import sys
import termios

MARK = b"\xfe\xfd\xfe"


def draw(term, frames, terminfo=None, baud=9600):
    """ncurses' bytes for each frame: the first includes its set-up of the terminal."""
    plain = [
        (f.lines(), [f.cell(r, c).style for r in range(f.rows) for c in range(f.columns)], f.cursor)
        for f in frames
    ]
    size = {"LINES": str(frames[0].rows), "COLUMNS": str(frames[0].columns)}
    extra = {"TERMINFO": str(terminfo)} if terminfo else {}
    master, slave = os.openpty()
    modes = termios.tcgetattr(slave)
    modes[4] = modes[5] = getattr(termios, f"B{baud}")
    termios.tcsetattr(slave, termios.TCSANOW, modes)
    env = {**os.environ, "TERM": term, "LC_ALL": "C", **size, **extra}
    env.pop("NCURSES_NO_PADDING", None)
    words, data = [sys.executable, __file__], b""
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=slave, env=env) as child:
        os.close(slave)
        with child.stdin:
            pickle.dump(plain, child.stdin)
        with contextlib.suppress(OSError):  # Linux reports the child's end as EIO.
            while piece := os.read(master, 65536):
                data += piece
    os.close(master)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, words)
    return data.split(MARK)[:-1]


def attribute(style):
    colour = curses.color_pair(style & 7) if style & 7 and curses.has_colors() else 0
    return colour | curses.A_BOLD * (style >> 3 & 1) | curses.A_STANDOUT * (style >> 4 & 1)


def main():
    frames = pickle.load(sys.stdin.buffer)
    screen = curses.initscr()
    curses.nonl()  # lets ncurses use a line feed to move down
    curses.typeahead(-1)
    screen.keypad(True)
    if curses.has_colors() and any(any(styles) for _, styles, _ in frames):
        curses.start_color()
        curses.use_default_colors()
        for colour in range(1, 8):
            curses.init_pair(colour, colour, -1)
    for lines, styles, cursor in frames:
        screen.erase()
        for row, line in enumerate(lines):
            for column, char in enumerate(line):
                style = styles[row * len(line) + column]
                if char != " " or style:
                    screen.addch(row, column, char, attribute(style))
        screen.move(*cursor)
        screen.refresh()
        os.write(1, MARK)
    os._exit(0)


if __name__ == "__main__":
    main()

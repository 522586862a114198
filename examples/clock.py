"""Show the time in a box, until q or Esc is pressed."""

import argparse
import contextlib
import time

from robots import crt

parser = argparse.ArgumentParser(description=__doc__)
crt.add_arguments(parser)

with contextlib.suppress(KeyboardInterrupt), crt.open_terminal(parser.parse_args()) as terminal:
    key = None
    while key not in ("q", "Q", "escape"):
        frame = terminal.frame()
        row = frame.rows // 2
        frame.box(row - 1, (frame.columns - 13) // 2, 3, 12)
        frame.centre(row, time.strftime("%H:%M:%S"), crt.Style.GREEN)
        frame.centre(row + 2, "q leaves")
        frame.cursor_hidden = True
        terminal.show(frame)
        key = terminal.read(1 - time.time() % 1, wall_clock=True)

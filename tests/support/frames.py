"""Random frames for property tests."""

import random

from hypothesis import strategies as st

from robots.crt import Frame

seeds = st.integers(0, 2**32)


def scribbled(dice, rows, columns, base=None, styled=True):
    frame = Frame(rows, columns)
    if base and dice.random() < 0.8:
        frame.chars[:], frame.styles[:] = base.chars, base.styles
    for _ in range(dice.choice((0, 3, 30, 120))):
        text = dice.choice(("%", "*", " ", "##", "a ~b|", " " * columns, "Word " * 4))
        style = dice.choice((0, 0, 0, 1, 3, 10, 16, 21)) if styled else 0
        column = dice.choice((0, columns - 1, dice.randrange(columns), dice.randrange(columns)))
        frame.put(dice.randrange(rows), column, text, style)
    frame.cursor = dice.randrange(rows), dice.randrange(columns)
    frame.put(rows - 1, columns - 1, " ")
    return frame


def sequence(seed, rows, columns, count=4, styled=True):
    dice, frames = random.Random(seed), [None]
    for _ in range(count):
        frames.append(scribbled(dice, rows, columns, frames[-1], styled))
    return frames[1:]

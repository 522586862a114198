"""Random frames for property tests."""

import random

from hypothesis import strategies as st

from robots.crt import Frame
from robots.crt.draw.row import styled

seeds = st.integers(0, 2**32)


def scribbled(dice, rows, columns, base=None, with_styles=True):
    frame = Frame(rows, columns)
    if base and dice.random() < 0.8:
        frame = base.copy()
    for _ in range(dice.choice((0, 3, 30, 120))):
        text = dice.choice(("%", "*", " ", "##", "a ~b|", " " * columns, "Word " * 4))
        style = dice.choice((0, 0, 0, 1, 3, 10, 16, 21)) if with_styles else 0
        column = dice.choice((0, columns - 1, dice.randrange(columns), dice.randrange(columns)))
        frame.put(dice.randrange(rows), column, text, style)
    frame.cursor = dice.randrange(rows), dice.randrange(columns)
    frame.put(rows - 1, columns - 1, " ")
    return frame


def sequence(seed, rows, columns, count=4, with_styles=True):
    dice, frames = random.Random(seed), [None]
    for _ in range(count):
        frames.append(scribbled(dice, rows, columns, frames[-1], with_styles))
    return frames[1:]


WORDS = "the", "robots", "lure", "a", "mine", "onto", "42", "Skyweb", "   ", "#", "|", "waiting"


def prose(dice, columns, words=WORDS):
    return " ".join(dice.choices(words, k=columns))[: dice.choice((0, columns // 2, columns))]


def edited(seed, rows, columns, count=6, styles=(0,), words=WORDS):
    """Frames that follow one another as an editor's or a pager's do."""
    dice, frame, frames = random.Random(seed), Frame(rows, columns), []
    for _ in range(count):
        top, bottom = sorted(dice.choice((edge, dice.randrange(rows))) for edge in (0, rows - 1))
        distance = dice.choice((1, 1, -1, 2, -3, 5))
        fresh = range(rows)
        if frames:
            frame.scroll(top, bottom, distance)
            fresh = [r for r in range(top, bottom + 1) if not top <= r + distance <= bottom]
        for row in fresh:
            frame.write(row, 0, prose(dice, columns, words), dice.choice(styles))
        for _ in range(dice.choice((0, 0, 1, 3))):
            row, column = dice.choice((rows - 1, dice.randrange(rows))), dice.randrange(columns)
            line, word = frame.row(row), styled(tuple(dice.choice(WORDS)), dice.choice(styles))
            changes = line.inserted(column, word), line.deleted(column, len(word.cells))
            frame.set_row(row, dice.choice(changes))
            frame.put(dice.randrange(rows), column, " " * dice.choice((0, 25)))
        if dice.random() < 0.15:
            frame.erase_from(dice.randrange(rows), 0)
        frame.cursor = dice.choice((rows - 1, dice.randrange(rows))), dice.randrange(columns)
        frames.append(frame.copy())
        frames[-1].put(rows - 1, columns - 1, " ")
    return frames

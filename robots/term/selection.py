"""Showing what a program has selected, on a terminal that lacks the colours which mark it."""

from functools import lru_cache

from ..crt.draw import palette
from ..crt.draw.abilities import Abilities
from ..crt.draw.frame import Frame
from ..crt.draw.style import Colour, Style, rendition
from .contrast import Contrast, Run, background, is_tagged
from .markers import Markers


class SelectionDisplay:
    """Redraws what stands out in a frame with reverse video, or with markers and the cursor."""

    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._contrast = Contrast()
        self._markers = Markers()

    def shown(self, frame: Frame) -> Frame:
        abilities = self._abilities
        if abilities.backgrounds and abilities.colours >= 256:
            return frame
        runs = self._contrast.standing_out(frame)
        shown = frame.copy()
        if abilities.backgrounds:
            runs = [run for run in runs if self._is_lost(frame, run)]
        elif abilities.reverse:
            # A row that was drawn for a monochrome screen needs no change.
            coloured = {n for n in range(frame.rows) if _has_backgrounds(frame.row(n).styles)}
            runs = [run for run in runs if run.row in coloured]
            for number in coloured:
                shown.set_row(number, frame.row(number).restyled(_without_background))
        else:
            self._markers.draw(shown, runs)
            return shown
        for run in runs:
            part = shown.row(run.row).part(run.start, run.end)
            shown.put_cells(run.row, run.start, part.restyled(_highlighted))
        return shown

    def _is_lost(self, frame: Frame, run: Run) -> bool:
        """Whether the terminal has only one colour for this run and its surroundings."""
        styles = frame.row(run.row).styles
        beside = styles[max(0, run.start - 1) : run.start] + styles[run.end : run.end + 1]
        around = [background(style) for style in beside] or [self._contrast.page]
        count = self._abilities.colours
        if styles[run.start] & Style.REVERSE:
            return False
        return all(_reduced(colour, count) == _reduced(run.colour, count) for colour in around)


@lru_cache(1024)
def _has_backgrounds(styles: tuple[int, ...]) -> bool:
    return any(rendition(style).background is not None for style in set(styles))


@lru_cache(4096)
def _without_background(style: int) -> int:
    attributes, _, back = rendition(style)
    if back is None and not attributes & Style.REVERSE:
        return style
    if is_tagged(style):
        attributes |= Style.BOLD
    # The text's colour was chosen for that background, and may not show without it.
    return attributes & ~Style.REVERSE


def _highlighted(style: int) -> int:
    return rendition(style).attributes & ~Style.DIM | Style.HIGHLIGHT


@lru_cache(1024)
def _reduced(colour: Colour, count: int) -> int:
    """A background as a terminal with 8 or 16 colours shows it."""
    if colour is None:
        return palette.BLACK
    if not (isinstance(colour, int) and colour < count):
        colour = palette.nearest_of_16(palette.rgb_of(colour))
    return colour % count

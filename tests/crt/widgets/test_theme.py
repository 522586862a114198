import pytest

from robots.crt import Frame, Style, find
from robots.crt.draw.abilities import Abilities, abilities_of
from robots.crt.draw.controls import Controls
from robots.crt.draw.style import rendition
from robots.crt.widgets.theme import HUES, PINK, Theme
from tests.support.contrast import faint_text


@pytest.mark.parametrize("name", ["xterm-256color", "xterm", "vt100"])
def test_every_style_can_be_read_on_black_and_on_white(name):
    controls, frame = Controls(find(name)), Frame(len(HUES), 4)
    theme = Theme(abilities_of(controls))
    for row, hue in enumerate(HUES):
        for column, style in enumerate((theme.text(hue), theme.solid(hue), theme.tint(hue))):
            frame.put(row, column, "x", style)
    assert faint_text(controls.showable(frame)) == []


def test_a_bare_colour_cannot():
    frame = Frame(1, 2)
    frame.put(0, 0, "x", Style.YELLOW)
    assert [window for _, _, window in faint_text(frame)] == ["white"]


def test_abilities():
    assert abilities_of(Controls(find("adm3a"), 1200)) == Abilities(
        slow=True, on_line=True, very_slow=True
    )
    assert abilities_of(Controls(find("vt100"))) == Abilities(
        line_drawing=True, reverse=True, underline=True, cheap_bold=True
    )


def test_with_eight_colours_pink_is_magenta():
    theme = Theme(abilities_of(Controls(find("xterm"))))
    assert rendition(theme.solid(PINK)).background == 5

"""A scene needs no code of its own for redrawing, clicks, pastes or a small screen."""

import pytest

from robots.crt import Click, Frame, Terminal, find
from robots.crt.input.keys import Paste
from robots.crt.widgets.prompt import put_prompt
from robots.crt.widgets.runner import SceneRunner
from robots.crt.widgets.scene import Scene
from tests.support.session import NullLink


class Pasted(Scene):
    """A scene that draws a prompt and a canvas in a frame of their own, at row 5 and column 10."""

    pastable = "12"

    def __init__(self):
        self.keys, self.drawings = [], 0
        self.terminal = Terminal(NullLink(), find("xterm"))
        self.top = self
        self.runner = SceneRunner(self.terminal, lambda: self.top, lambda: self.keys.append("^C"))
        self.runner.draw(self)

    def draw(self, frame):
        inner = Frame(4, 20)
        put_prompt(inner, 0, 0, "Sure? [Yes]")
        inner.add_canvas(1, 2, 3, 4)
        frame.paste(5, 10, inner)
        self.drawings += 1

    def press(self, key):
        self.keys.append(key)

    def gets(self, *keys):
        for key in keys:
            self.runner.press(key)
        return self.keys


def test_places_follow_a_pasted_frame_and_nothing_is_drawn_again():
    scene = Pasted()
    hits = Click(5, 16), Click(5, 20), Click(6, 12), Click(8, 15)
    misses = Click(5, 15), Click(5, 21), Click(4, 16), Click(9, 15)
    assert scene.gets(*hits, *misses) == ["y", "y", Click(0, 0), Click(2, 3)]
    assert scene.drawings == 1


def test_a_click_does_not_reach_a_scene_that_has_not_been_drawn():
    scene = Pasted()
    scene.top = Pasted()
    assert scene.gets(Click(5, 16)) == scene.top.keys == []


def test_the_common_keys_never_reach_the_scene():
    scene = Pasted()
    before = scene.terminal.redraws
    assert scene.gets("ctrl-l", "ctrl-r", "ctrl-c", Paste("q1\r2")) == ["^C", "1", "2"]
    assert scene.terminal.redraws == before + 2


def test_a_screen_that_is_too_small_can_only_be_left():
    scene = Pasted()
    scene.terminal.rows = 8
    assert scene.runner.draw(scene).lines()[4].startswith("q leaves")
    assert scene.gets("y", Paste("1"), Click(5, 16), Click(4, 0), "Q") == ["^C", "^C"]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("You died: a robot caught you. Press Return", ["enter"]),
        ("Return: more (1/3)  q: skip", ["enter", "q"]),
        ("Play again? (y/n, or o for other games)  [Yes] [No] [Other games]", "ynoyno"),
        ("To resume later, use Ctrl-C. (y/n)", ["ctrl-c", "y", "n"]),
        ("Letter or arrows; + options  [<] [>] [q back]", "+<>q"),
        ("Away: P, Q. Waiting for Q to come back; Return", ["enter"]),
        ("Watch 1=ANN 2=B; q leaves", "12q"),
        ("Replay x2 3/9 ?=help", "?"),
        ("Try relocate (space)", " "),
        ("Try stand (.)", "."),
        ("A chip for Ann's 2 moves; W6 is next (3)", ""),
    ],
)
def test_a_prompt_has_a_button_for_each_key_that_it_names(text, keys):
    frame = Frame(1, 80)
    put_prompt(frame, 0, 0, text)
    assert [place.keys for place in frame.places] == [(key,) for key in keys]

"""Whatever is typed, no scene fails, and every game that was saved replays."""

import random

import pytest

from robots.crt import Click, Terminal, find
from robots.crt.widgets.runner import SceneRunner
from robots.crt.widgets.scene import fits
from robots.engine import saves
from robots.engine.rules import SetupError
from robots.games import catalog
from robots.menu.session import Preferences, Session
from tests.support.session import NullLink

KEYS = [
    *"yuihjkbnmlLtfswxzpprgc.> 0123456789sssee?",
    *("up", "down", "left", "right", "backspace", "escape", "keypad_7", "ctrl-a"),
    *["enter"] * 9,
]
OPTIONS = (
    {},
    {"practice": True, "safe": True, "solo": True, "expert": True, "chips": 2, "no_turn": True},
    {
        "auto_teleport": True,
        "jump": True,
        "fair": True,
        "level": 6,
        "players": ["a", "b"],
        "timer": 2,
    },
)


@pytest.mark.exhaustive_except("cpm-2", "micro-1")
@pytest.mark.parametrize("variant", range(len(OPTIONS)))
@pytest.mark.parametrize("game", catalog.NAMES)
def test_random_keys(game, variant):
    dice = random.Random(f"{game}{variant}")
    terminal = Terminal(NullLink(), find(dice.choice(["vt100", "xterm", "osborne52"])))
    session = Session(terminal, Preferences(OPTIONS[variant], "ann", seed=variant))
    runner = SceneRunner(terminal, lambda: session.scenes[-1] if session.scenes else None, list)
    for step in range(6000):
        # Random keys can stay in the lessons for long, and those are not saved.
        if step >= 600 and catalog.played(saves.all_games()):
            break
        if not session.scenes:
            try:
                session.begin(catalog.find(game))
            except SetupError:
                terminal.columns = 80
                continue
        scene = session.scenes[-1]
        assert fits(scene.needs((24, terminal.columns)), (24, terminal.columns))
        runner.draw(scene)
        chance = dice.random()
        if chance < 0.2 and (deadline := scene.deadline()) is not None:
            scene.advance(deadline)
        elif chance < 0.25:
            runner.press(Click(dice.randrange(26), dice.randrange(84)))
        else:
            runner.press(dice.choice("qoa" if chance > 0.99 else KEYS))
    session.close()
    assert saves.all_games()
    for path in saves.all_games():
        *_, (_, replayed) = catalog.replay(path)
        assert path != session.match.path or replayed.state == session.match.state

"""The screens that both sides draw: cpm rounds as the bot plays them.

They have version 1 of the rules, which never changes, so that the figures measure only the planner.
"""

from functools import cache

from robots.crt import Frame
from robots.crt.draw.abilities import Abilities
from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.chase.bot import ChaseBot

ROUNDS = (2, 9, 19, 29)
COLOUR_ON_A_LINE = Abilities(8, backgrounds=True, slow=True)


@cache
def round_frames(rows, columns, level, seed, turns=12, abilities=COLOUR_ON_A_LINE):
    """The first screen of a round and those after each of its first turns."""
    game = catalog.find("cpm")
    # These rules have 2n+2 robots on any screen, so that only its size differs between figures.
    rules = game.rules[1](Setup("cpm", seed, rows - 3, columns - 2, {"level": level}))
    view, bot, state = (
        game.view(rules, abilities),
        ChaseBot(rules.physics),
        rules.start(),
    )
    frames = []
    while state.phase == "playing" and len(frames) <= turns:
        frames.append(Frame(rows, columns))
        view.draw(frames[-1], state)
        state = rules.apply(state, bot.advise(state._replace(fresh=False)).move)
    return frames

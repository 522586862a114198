"""The keys that take a ServerHarness's clients through the lobby and into a shared game."""

import re

from robots.games.ricochet.board import COLOURS
from robots.games.ricochet.solver import solve
from tests.support.server import INVITATION, MENU

_SLIDES = {"N": "8", "S": "2", "W": "4", "E": "6"}


def enter_lobby(end):
    end.wait(INVITATION).type(" ")
    end.own_code = end.until(lambda: re.search(MENU + r" (\w{6})", end.text()))[1]
    return end.type("p").wait("Replays")


def join_table(end, keys, name):
    """In the lobby, type `keys` to open or join a table, and give the initials."""
    end.type(keys)
    end.wait("Your initials").type(name + "\r")
    return end.wait("Here:")


def enter_code(end, code):
    end.wait(INVITATION).type(" ").wait(MENU).type("x")
    end.wait("The code").type(code + "\r")
    return end


def start_table(harness, ends, game="r", choices=""):
    """The first client opens a table, the others join, and it starts. Returns the shared game."""
    for end, name in zip(ends, ("ann", "bob", "cy"), strict=False):
        join_table(enter_lobby(end), game if end is ends[0] else "a", name)
    before = set(harness.server.lobby.shared_games)
    ends[0].type(choices + "s")
    (shared_game,) = ends[0].until(lambda: set(harness.server.lobby.shared_games) - before)
    return shared_game


def wait_for_play(harness, shared_game):
    harness.until(lambda: not shared_game.wait_message)
    harness.run(0.2)
    return shared_game


def route_keys(puzzle):
    """The length of a route and the keys that show it, or None if none is soon found."""
    moves = solve(puzzle, 10).moves
    return moves and (len(moves), "".join(COLOURS[r][0] + _SLIDES[way] for r, way in moves))

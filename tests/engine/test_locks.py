"""The lock on a game that is being played."""

import os

from robots.engine import log
from robots.engine.rules import Setup
from robots.games import catalog


def test_a_closed_game_is_free_while_a_child_still_has_its_descriptor():
    match = catalog.new_match(Setup("unix", 1, 21, 78, {})).keep()
    match.play("teleport")
    as_inherited = os.dup(match._writer._descriptor)
    assert not log.can_go_on(match.path)
    match.close()
    assert log.can_go_on(match.path)
    catalog.resume(match.path).close()
    os.close(as_inherited)

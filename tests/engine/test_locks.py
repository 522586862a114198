"""The lock on a game that is being played."""

import os

from robots.engine import savefile
from robots.engine.rules import Setup
from robots.games import catalog


def test_a_closed_game_is_free_while_a_child_still_has_its_descriptor():
    match = catalog.new_match(Setup("unix", 1, 21, 78, {})).autosave()
    match.play("teleport")
    as_inherited = os.dup(match._writer._descriptor)
    assert not savefile.is_resumable(match.path)
    match.close()
    assert savefile.is_resumable(match.path)
    catalog.resume(match.path).close()
    os.close(as_inherited)

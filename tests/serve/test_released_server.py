"""A visit, a table and a race that a released server stored. They are never written again."""

import json
import shutil
import zlib
from pathlib import Path

import pytest

from robots.crt.stored.folders import data_folder
from robots.games import catalog
from robots.serve.lobby.table_files import tables_folder
from robots.serve.storage import visitors_folder
from tests.support.lobby import enter_code, wait_for_play

SAMPLES = Path(__file__).parents[1] / "samples"
RELEASES = ("ce707e8", "7975292")


@pytest.fixture(params=RELEASES)
def expected(request, home):
    """Installs a release's files, and gives what that release made of them."""
    folder = shutil.copytree(SAMPLES / request.param / "server", data_folder())
    return json.loads((folder / "expected.json").read_text())


def checksum(match):
    return zlib.crc32(match.rules.fingerprint(match.state))


def moves_in(path):
    return [move for move, _ in catalog.replay(path)]


def restored(harness, expected, game):
    """The shared game for this game, checked against what the release made of the same files."""
    shared_games = harness.start().server.lobby.shared_games
    (found,) = (each for each in shared_games if each.matches[0].setup.game == game)
    assert {player.name: player.code for player in found.players} == expected[game]["players"]
    assert [checksum(match) for match in found.matches] == expected[game]["states"]
    return found


def test_a_visit_goes_on_under_its_code(expected, harness):
    code = expected["visit"]["code"]
    (path,) = (visitors_folder() / code).glob("*.game")
    before = moves_in(path)
    caller = enter_code(harness.start().call(), code).wait("Round 1")
    assert checksum(harness.context.visits[code].match) == expected["visit"]["state"]
    caller.type("5").settled()
    harness.stop()
    assert moves_in(path)[: len(before) + 1] == [*before, "stay"]


def test_a_table_seats_its_players_and_takes_a_bid(expected, harness):
    table = restored(harness, expected, "ricochet")
    _, bob = (enter_code(harness.call(), player.code) for player in table.players)
    bob.wait("Round 2")
    wait_for_play(harness, table)
    bob.press("9\r", "BOB has bid 9")
    harness.stop()
    (path,) = tables_folder().glob("*-ricochet-*.game")
    assert "bid 1 9" in moves_in(path)


def test_a_race_keeps_its_clock_and_takes_a_first_move(expected, harness):
    race = restored(harness, expected, "cpm")
    dee = enter_code(harness.call(), race.players[1].code).wait("Waiting for CY")
    dee.press("\r", "3:20")
    wait_for_play(harness, race)
    dee.type(" ").settled()
    harness.stop()
    assert [moves_in(match.path) for match in race.matches] == [["", "relocate"]] * 2
    assert not any(match.rules.variant.straight_steps for match in race.matches)

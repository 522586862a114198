"""The server's screens can be clicked."""

import pytest

from tests.support.lobby import enter_lobby, start_table, wait_for_play
from tests.support.server import INVITATION, MENU


@pytest.mark.parametrize("rows", [30, 31])
def test_a_click_in_a_race_acts_where_it_is_made(harness, rows):
    harness.start()
    ann, bob = harness.call("xterm-256color", (rows, 100)), harness.call()
    race = wait_for_play(harness, start_table(harness, [ann, bob], "cb"))
    row, column = ann.settled().cursor()
    ann.type(f"\x1b[<0;{column + 1};{row + 1}M")
    assert ann.until(lambda: race.matches[0].last_move) == "stay"


def test_a_watcher_clicks_a_racer_and_leaves(harness):
    harness.start()
    wait_for_play(harness, start_table(harness, [harness.call(), harness.call()], "cb"))
    watcher = enter_lobby(harness.call()).type("a")
    watcher.click("2=BOB")
    watcher.wait("Watching BOB").click("q leaves")
    watcher.wait("2=BOB")


def test_return_can_be_clicked_in_a_text_field(harness):
    caller = harness.start().call().wait(INVITATION).press(" ", MENU).press("x", "The code")
    caller.click("Return:")
    caller.until(lambda: "The code" not in caller.text())

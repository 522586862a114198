"""A visitor's choice of keyboard and of GNOME rule set."""

from robots.crt.stored.folders import options_file
from tests.support.lobby import enter_lobby, start_table
from tests.support.server import INVITATION, MENU


def test_a_visitor_chooses_a_keyboard_for_the_visit_alone(harness):
    caller = harness.start().call("xterm-256color").wait(INVITATION).press(" ", MENU)
    caller.press("k", "French").press("c", MENU).press("e", "need no Shift").press("q", "Score")
    caller.type("&é".encode()).wait("Count 12")
    assert not options_file().exists()


def test_a_race_has_one_gnome_row_and_its_rule_set_is_chosen_at_the_table(harness):
    harness.start()
    assert enter_lobby(harness.call()).press("c", "BSD").text().count("GNOME") == 1
    race = start_table(harness, [harness.call(), harness.call()], "cf", "aa")
    assert {match.setup.game for match in race.matches} == {"gnome-safe"}

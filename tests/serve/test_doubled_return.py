"""On the server too, a doubled or held Return answers only one question."""

from tests.support.server import INVITATION, MENU


def test_a_held_return_opens_only_the_menu_and_a_later_one_counts(harness, exact_returns):
    caller = harness.start().call().wait(INVITATION)
    for pause in (0.5, *[0.04] * 30, 0.5):
        caller.type("\r")
        harness.run(pause)
    assert MENU in caller.text()
    caller.type("\r\r")
    harness.run(0.5)
    assert "Press Return to go on" in caller.text()
    caller.press("\r", "Round 1")

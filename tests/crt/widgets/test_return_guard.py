"""A doubled or held Return answers only one question, and no deliberate Return is lost."""

import pytest

from tests.support.screens import QUICK

pytestmark = [pytest.mark.in_process, pytest.mark.usefixtures("in_simulated_time")]
BIDDING = "ricochet", *QUICK, "--players", "Ann,Bob"


@pytest.fixture
def in_simulated_time(run_mode):
    if run_mode != "in_process":
        pytest.skip("the gaps between keys must be exact")


def send(screen, *keys_and_pauses):
    for each in keys_and_pauses:
        if isinstance(each, str):
            screen.type_at_once(each.encode())
        else:
            screen.process.run_for(each)
    return screen


def held(delay, interval):
    return ["\r", delay, *["\r", interval] * int(2 / interval)]


ONE_ANSWER = {
    "at once": ["\r\r"],
    "doubled": ["\r", 0.2, "\r"],
    "CR LF": ["\r\n"],
    "a late LF": ["\r", 0.3, "\n"],
    "held briefly": held(0.25, 0.03),
    "held in X": held(0.66, 0.04),
    "held, with slow repeats": held(0.5, 0.1),
}


@pytest.mark.parametrize("returns", ONE_ANSWER.values(), ids=ONE_ANSWER)
@pytest.mark.exhaustive_except("*doubled", "*held in X")
def test_one_bid_does_not_end_the_bidding(console, returns):
    screen = send(console(*BIDDING).wait("Target"), "s9", *returns, 0.5)
    assert "bid 9" in screen.text()
    assert "to show" not in screen.text()
    send(screen, "\r").wait("Ann to show 9")


@pytest.mark.parametrize("pause", [0.45, 1])
def test_a_return_after_a_look_at_the_screen_counts(console, pause):
    send(console(*BIDDING).wait("Target"), "s9\r", pause, "\r", 0.3).wait("Ann to show 9")


def test_returns_after_digits_count_however_fast_they_come(console):
    screen = send(console(*BIDDING).wait("Target"), "s9\rl8\rs7\r")
    screen.wait("bid 7").wait("bid 8")


def test_a_key_does_not_overtake_the_return_before_it(console):
    screen = send(console(*BIDDING).wait("Target"), "s9\r", 0.5, "\rpy")
    screen.wait("Ann did not do it")


@pytest.mark.parametrize(("baud", "gap"), [(115200, 0.1), (300, 2)])
@pytest.mark.exhaustive_except("*300-2")
def test_the_scores_are_not_skipped(serial, baud, gap):
    screen = serial("ricochet", *QUICK, "--solo", "--chips", 1, baud=baud)
    screen.wait("Your move").type("py\r")
    send(screen.wait("You scored"), 5, "\r", gap, "\r", 20)
    assert "Play again?" in screen.text()
    send(screen, "\r").wait("Your move")

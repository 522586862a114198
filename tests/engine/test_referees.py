"""Matches run with no scene and no terminal, on a clock that the test makes up."""

import pytest

from robots.engine.rules import Refused, Setup
from robots.games import catalog
from robots.games.chase.bot import ChaseBot


def start(name, seed=1, demo=False, **options):
    game = catalog.find(name)
    match = catalog.new_match(Setup(name, seed, *game.field_size((24, 80)), options))
    return game.referee(match, demo)


def run_until(referee, condition):
    """Go from deadline to deadline, and return the last."""
    now = 0
    while not condition():
        now = referee.deadline()
        referee.advance(now)
    return now


def refuses(referee, seat, move):
    before = referee.state
    with pytest.raises(Refused, match=r"not your move|no such seat"):
        referee.play(seat, move)
    return referee.state == before


def test_only_the_seat_whose_move_it_is_may_make_it():
    referee = start("micro", players=["ann", "bob"])
    referee.play(1, "shuffle")
    for seat, move in ((0, "buzz 1"), (None, "buzz 1"), (0, "tick"), (2, "pass"), (2, "hint")):
        assert refuses(referee, seat, move)
    referee.play(1, "buzz 1")
    assert refuses(referee, 0, "claim 3")
    referee.play(1, "claim 3")
    step = f"go {referee.rules.shortest(referee.state)[1]}"
    for seat, move in ((0, step), (None, step), (0, "pass")):
        assert refuses(referee, seat, move)
    referee.play(1, step)
    assert len(referee.state.route) == 2


def test_a_player_may_not_tick_or_redeal():
    assert refuses(start("minefield"), 0, "tick")
    assert refuses(start("cpm"), 0, "redeal")
    assert refuses(start("cpm"), None, "stay")


def test_the_bidding_closes_on_time_however_often_the_time_is_told():
    referee = start("ricochet", players=["ann", "bob"], timer=5)
    run_until(referee, lambda: referee.deadline() is None)
    referee.advance(100)
    assert refuses(referee, 0, "bid 1 9")
    referee.play(1, "bid 1 9")
    now = 100
    while referee.state.phase == "bid":
        now += 0.07
        referee.advance(now)
    assert (now, referee.deadline()) == (pytest.approx(105, abs=0.15), None)
    assert refuses(referee, 0, "pass")


def test_a_pause_keeps_the_rest_of_a_tick_and_a_stall_costs_one():
    referee = start("minefield", tick=2)
    assert referee.deadline() is None
    referee.play(0, "stay")
    referee.advance(0.5)
    referee.paused = True
    referee.advance(10)
    referee.paused = False
    assert (referee.deadline(), referee.match.last_move) == (11.5, "stay")
    once = referee.rules.apply(referee.state, "tick")
    referee.advance(1000)
    assert (referee.state, referee.deadline()) == (once, 1002)


@pytest.mark.parametrize("game", ["micro", "ricochet"])
def test_computers_play_a_whole_match(game):
    referee = start(game, demo=True, players=[], computer=["hard", "hard"], chips=1, timer=9)
    assert run_until(referee, lambda: referee.wants_next_game) > 10
    assert (referee.match.over, sum(referee.state.chips)) == (True, 1)


def test_a_solo_puzzle_is_dealt_until_it_is_long_enough():
    referee = start("ricochet", solo=True, least=6)
    run_until(referee, lambda: referee.state.phase == "show")
    assert referee.state.par == len(referee.solution.moves) >= 6


def test_a_fair_game_is_dealt_until_it_can_be_won():
    def can_be_won(referee):
        return ChaseBot(referee.rules.physics).holds_a_win(referee.state)

    seed = next(seed for seed in range(99) if not can_be_won(start("cpm", seed)))
    referee = start("cpm", seed, fair=True)
    run_until(referee, lambda: not referee.dealing)
    assert (referee.match.last_move, can_be_won(referee)) == ("redeal", True)

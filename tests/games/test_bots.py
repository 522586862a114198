import pytest

from robots.engine.rules import Setup
from robots.games.chase.autoplay import play
from robots.games.chase.bot import ChaseBot
from robots.games.chase.rules import ChaseRules
from robots.games.chase.variants import VARIANTS
from robots.games.micro.bot import micro_move
from robots.games.micro.rules import MicroRulesV1


@pytest.mark.parametrize("size", [(21, 24), (21, 38), (47, 64)])
@pytest.mark.exhaustive_except("size1")
def test_most_cpm_deals_can_be_won_and_a_found_win_is_real(size):
    wins = 0
    for seed in range(20):
        rules = ChaseRules(Setup("cpm", seed, *size, {"level": 1 + seed // 2}))
        bot, state = ChaseBot(rules.physics), rules.start()
        if bot.advise(state).wins:
            while state.phase == "playing":
                state = rules.apply(state, bot.advise(state).move)
            assert state.phase == "cleared"
            wins += 1
    assert wins >= 15


@pytest.mark.parametrize("game", VARIANTS)
@pytest.mark.slow
def test_the_bot_plays_every_game_to_an_end(game):
    assert max(play(Setup(game, seed, 13, 20, {})).score for seed in range(3)) > 0


def test_advice_does_not_depend_on_the_random_stream():
    rules, other = (ChaseRules(Setup("bsd", seed, 22, 59, {"level": 4})) for seed in (1, 2))
    state = rules.start()
    assert ChaseBot(rules.physics).advise(state) == ChaseBot(other.physics).advise(
        state._replace(draws=9)
    )


def test_better_opponents_buzz_sooner_but_none_at_once():
    def seconds(level):
        rules = MicroRulesV1(Setup("micro", 1, 6, 6, {"computer": [level]}))
        state = rules.apply(rules.start(), "shuffle")
        while not micro_move(rules, state):
            state = rules.apply(state, "tick")
        return state.seconds

    assert seconds("easy") > seconds("medium") > seconds("hard") > 3

"""Our bsd rules against Debian's robots(6), whose positions are read off its screen."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from robots.engine.rules import Refused, Setup
from robots.games.chase.board import Position, bitboard
from robots.games.chase.bot import search
from robots.games.chase.presentation import VI_KEYS
from robots.games.chase.rules import ChaseRules, ChaseState
from tests.support.screens import need

RULES = ChaseRules(Setup("bsd", 0, 22, 59, {}))
KEYS = {move: key for key, move in reversed(VI_KEYS.moves.items())}


class Peer:
    def __init__(self, screens, scores):
        self.screen = screens().start_console(need("robots"), scores, term="vt100")

    def look(self):
        """The position and the score, once the cursor has come to rest on the player."""
        lines, cell = self.screen.lines(), RULES.field.cell
        found = {
            piece: [
                cell(r, m.start())
                for r in range(22)
                for m in re.finditer(re.escape(piece), lines[r + 1][1:60])
            ]
            for piece in "@+*"
        }
        row, column = self.screen.cursor()
        score = re.search(r"Score: (\d+)", lines[21])
        if not score or found["@"] != [cell(row - 1, column - 1)]:
            return None
        return Position(found["@"][0], bitboard(found["+"]), 0, bitboard(found["*"])), int(score[1])

    def new_level(self, level, score=0):
        def dealt():
            seen = self.look()
            fresh = seen and seen[0].weight == min(10 * level, 40) and not seen[0].obstacles
            return fresh and seen[1] == score and seen

        return ChaseState(self.screen.until(dealt)[0], level, score=score)

    def expect(self, state):
        """The state once the peer agrees, which may be on its next level."""
        if state.phase == "cleared":
            return self.new_level(state.level + 1, state.score)
        self.screen.until(lambda: self.look() == (state.position, state.score))
        return state

    def is_over(self):
        return re.search("AARRrr|Another game", self.screen.text())

    def teleport(self, state):
        """The state after its teleport; None if that ended the level, one way or the other."""

        def has_answered():
            seen = self.look()
            if not seen or self.is_over():
                return self.is_over() and "ended"
            if not seen[0].obstacles and seen[1] > state.score:
                return "ended"
            landed = state._replace(position=state.position._replace(player=seen[0].player))
            if RULES.physics.turn(landed.position, "stay") == seen[0]:
                return RULES.apply(landed, "stay")

        self.screen.type("t")
        answer = self.screen.until(has_answered)
        return None if answer == "ended" else self.expect(answer)


def play(peer):
    """One game, to a death or its fifth level: the turns and the refusals that agreed."""
    turns = refusals = 0
    state = peer.new_level(1)
    while state and state.level < 5:
        plan = search(RULES.physics, state.position, 4)
        for move in plan.moves:
            for way in RULES.physics.directions:
                try:
                    RULES.apply(state, way)
                except Refused:  # If the peer took it, its next position would differ.
                    peer.screen.type(KEYS[way])
                    refusals += 1
            peer.screen.type(KEYS[move])
            state = RULES.apply(state, move)
            while state.waiting:
                state = RULES.apply(state, "wait")
            state, turns = peer.expect(state), turns + 1
        if not plan.wins:
            state = peer.teleport(state)
    return turns, refusals


@pytest.mark.exhaustive
def test_a_thousand_turns_agree(screens, tmp_path):
    (tmp_path / "scores").touch()
    results = []
    while sum(turns for turns, _ in results) < 1000:
        # The peer sleeps after every move, so several play at once.
        peers = [Peer(screens, tmp_path / "scores") for _ in range(10)]
        with ThreadPoolExecutor(len(peers)) as pool:
            results += pool.map(play, peers)
    assert sum(refusals for _, refusals in results) > 100

"""A race: a match for each player on the same deals, against one clock. The best score wins."""

import math
from typing import NamedTuple

from ...engine.match import AnyMatch
from ...engine.savefile import END
from .shared_game import PATIENCE, Player, SharedGame

_COARSE_SECONDS = 10  # The clock is shown in such steps until its last, to spare slow lines.


class Standing(NamedTuple):
    rank: int
    player: Player
    score: int
    level: int
    out: bool


class Race(SharedGame):
    def match_of(self, player: Player) -> AnyMatch:
        return self.matches[self.players.index(player)]

    @property
    def is_over(self) -> bool:
        return all(match.over for match in self.matches)

    @property
    def progress(self) -> str:
        return "a race"

    def standings(self) -> list[Standing]:
        scores = [match.rules.score(match.state) for match in self.matches]
        standings = (
            Standing(
                1 + sum(other > score for other in scores),
                player,
                score,
                self.game.level(match.state),
                match.over,
            )
            for player, match, score in zip(self.players, self.matches, scores, strict=True)
        )
        return sorted(standings, key=lambda each: each.rank)

    def stamp(self) -> object:
        """Not every move: a racer's screen shows only the others' scores."""
        present = [(bool(player.guest), player in self.ready) for player in self.players]
        return self.stage, present, self.standings(), self.seconds_left()

    def seconds_left(self) -> int:
        left = max(0, math.ceil(PATIENCE.race - self.clock))
        step = _COARSE_SECONDS if left > _COARSE_SECONDS else 1
        return math.ceil(left / step) * step

    def _play_on(self) -> None:
        if self.clock >= PATIENCE.race:
            for match in self.matches:
                end(match)

    def unseat(self, player: Player, now: float, *, for_good: bool = False) -> None:
        super().unseat(player, now, for_good=for_good)
        if for_good:
            end(self.match_of(player))


def end(match: AnyMatch) -> None:
    if not match.ended:
        match.play_as(None, END)

"""Games that visitors at several stations play together: a shared match and a race.

Visitors call either kind a table, and so do the limits and the stored files.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from ...crt.links.host import system
from ...crt.widgets.scene import Scene, fits
from ...engine.jobs import JobRunner
from ...engine.match import HINT, UNDO, AnyMatch
from ...engine.rules import Refused
from ...engine.savefile import END
from ...games import catalog
from ...games.tabletop.referee import TabletopReferee
from ..context import BaseVisit

_LONGEST_STEP_SECONDS = 1.0  # If the server stalls for longer, the game's clock does not run on.
_WARNING_SECONDS = 30  # A long wait is counted down only from here, to spare slow lines.
_COARSE_SECONDS = 10  # A race's clock moves in such steps until the last, to spare slow lines.


class Timeouts(NamedTuple):
    """The longest waits in a shared game, in seconds. docs/serve-reference.md states each."""

    board: float = 20  # for every screen to have the board
    target: float = 5  # for every screen to have the target
    rejoining: float = 60  # for the rest, when the first comes back to an empty table
    thinking: float = 180  # with no bid and no buzz
    showing: float = 60  # where the rules set no limit
    result: float = 20
    race: float = 300


TIMEOUTS = Timeouts()


class LiveScene(Scene):
    """A scene that shows what others do. The lobby redraws it whenever `snapshot` changes."""

    drawn_snapshot: object = None  # the snapshot when it was last drawn

    @abstractmethod
    def snapshot(self) -> object:
        """A value that changes whenever the scene would look different."""


@dataclass(eq=False)
class Player:
    """A person who has a seat in a shared game, whether present or away."""

    name: str
    code: str  # the resume code that reclaims the seat; empty once they have left for good
    visit: BaseVisit | None = None  # None while they are away

    @property
    def is_screen_too_small(self) -> bool:
        if self.visit is None or not self.visit.scenes:
            return False
        screen = self.visit.display.size
        return not fits(self.visit.scenes[-1].needs(screen), screen)

    @property
    def is_screen_behind(self) -> bool:
        """Whether their screen still lacks the latest frame. False if they are reading the help."""
        if self.visit is None or not isinstance(scene := self.visit.station.scene, LiveScene):
            return False
        return scene.drawn_snapshot != scene.snapshot() or not self.visit.station.is_up_to_date


class PlayStage(Enum):
    """What a shared game is waiting for, so that a slow line puts no player at a disadvantage."""

    REJOINING = auto()  # The first player is back at an empty table, and waits for the others.
    SENDING_BOARD = auto()
    SENDING_TARGET = auto()
    PLAYING = auto()


class SharedGame(ABC):
    """A game that several stations play against one clock, which stops while nobody is present."""

    def __init__(self, players: Sequence[Player], matches: Sequence[AnyMatch], path: Path) -> None:
        """`path` is that of its `.table` file."""
        self.players, self.matches, self.path = players, matches, path
        self.origin = ""  # the line or address that opened it
        self.is_written: bool | None = None  # by the last try at that file, once one has ended
        self.game = catalog.find(matches[0].setup.game)
        self.stage = PlayStage.SENDING_BOARD
        self.clock = 0.0  # seconds of play
        self.ready: set[Player] = set()  # those who have asked to go on
        self._now = self._stage_began = self.stored_at = system.clock()
        self.deserted_at = self._now  # infinite while anyone is present

    @property
    def is_over(self) -> bool:
        return all(match.over for match in self.matches)

    @property
    def has_save_failed(self) -> bool:
        """Whether a restart would lose the game or some of its moves."""
        return self.is_written is False or any(match.save_error for match in self.matches)

    @abstractmethod
    def _advance_play(self) -> None:
        """Do what is due by `clock`."""

    @abstractmethod
    def seconds_left(self) -> int | None:
        """The countdown to show, after which the game goes on without waiting for anyone."""

    @property
    def present(self) -> list[Player]:
        return [player for player in self.players if player.visit]

    @property
    def away(self) -> list[Player]:
        return [player for player in self.players if player.code and not player.visit]

    @property
    def size_news(self) -> str:
        """Whose screens are too small to show the game, or "" if none is."""
        players = [player for player in self.players if player.is_screen_too_small]
        return f"Screen too small: {names(players)}" if players else ""

    @property
    def not_ready(self) -> list[Player]:
        return [player for player in self.present if player not in self.ready]

    def snapshot(self) -> object:
        seats = [(bool(p.code), bool(p.visit), p in self.ready) for p in self.players]
        lengths = [match.length for match in self.matches]
        return self.stage, seats, lengths, self.seconds_left(), self.has_save_failed, self.size_news

    def player_of(self, visit: BaseVisit) -> Player:
        return next(player for player in self.players if player.code == visit.code)

    def seat(self, visit: BaseVisit) -> None:
        if not self.present:
            self._now, self.deserted_at = system.clock(), math.inf
            self._enter(PlayStage.REJOINING)
        self.player_of(visit).visit = visit

    def unseat(self, player: Player, *, for_good: bool) -> None:
        player.visit = None
        self.ready.discard(player)
        if for_good:
            player.code = ""
        if not self.present:
            self.deserted_at = system.clock()

    def advance(self, now: float) -> None:
        passed, self._now = now - self._now, now
        if self.is_over or not self.present:
            return
        if self.stage is PlayStage.PLAYING:
            self.clock += min(passed, _LONGEST_STEP_SECONDS)
            self._advance_play()
            return
        waited = now - self._stage_began
        if self.stage is PlayStage.REJOINING:
            if not (self.away and self.not_ready) or waited >= TIMEOUTS.rejoining:
                self._enter(PlayStage.SENDING_BOARD)
            return
        sending_board = self.stage is PlayStage.SENDING_BOARD
        late = waited >= (TIMEOUTS.board if sending_board else TIMEOUTS.target)
        if late or not any(player.is_screen_behind for player in self.players):
            self._enter(PlayStage.SENDING_TARGET if sending_board else PlayStage.PLAYING)

    def _enter(self, stage: PlayStage) -> None:
        self.stage, self._stage_began = stage, self._now
        self.ready.clear()

    @property
    def is_task_hidden(self) -> bool:
        return self.stage in (PlayStage.REJOINING, PlayStage.SENDING_BOARD) and not self.is_over

    @property
    def wait_message(self) -> str:
        """Why play is held up, or "" if it is not."""
        if self.is_over or (self.stage is PlayStage.PLAYING and self.present):
            return ""
        if self.stage is PlayStage.REJOINING or not self.present:
            return f"Waiting for {names(self.away)} to come back" if self.away else "One moment"
        return self.size_news or "Waiting for every screen"

    def save_matches(self, *, thorough: bool = False) -> None:
        for match in self.matches:
            match.save(thorough=thorough)

    def close(self) -> None:
        for match in self.matches:
            match.close()


def names(players: Sequence[Player]) -> str:
    return ", ".join(player.name for player in players)


class SharedMatch(SharedGame):
    """A board game's match, shared by players whose index in `players` is their seat.

    No player can move for another, and every wait has a timeout.
    """

    def __init__(self, players: Sequence[Player], match: AnyMatch, path: Path, jobs: JobRunner):
        super().__init__(players, [match], path)
        self.referee: TabletopReferee[Any, Any] = self.game.referee(match, False, jobs)
        self.referee.set_up()
        self._turn, self._turn_began = self.referee.turn, 0.0
        self._bids = self.referee.bids

    def snapshot(self) -> object:
        return super().snapshot(), self.referee.is_solving

    def play(self, player: Player, move: str) -> None:
        """Make a move that belongs to this player alone. Raises Refused."""
        referee = self.referee
        if self.stage is not PlayStage.PLAYING:
            raise Refused("Not yet")
        if move in (HINT, UNDO, END) or None in referee.rules.movers(referee.state, move):
            raise Refused("That is for the whole table")
        referee.play(self.players.index(player), move)
        self._track_turn()

    def _advance_play(self) -> None:
        referee = self.referee
        referee.advance(self.clock)
        self._track_turn()
        if self.is_over or self.stage is not PlayStage.PLAYING:
            return
        showing = referee.rules.seat_showing(referee.state)
        late = self._time_left() <= 0
        if showing is not None:
            gone = showing < len(self.players) and not self.players[showing].code
            if (late or gone) and referee.rules.seconds_left(referee.state) is None:
                referee.play(showing, "pass")
        elif referee.state.phase == "result":
            if late or not self.not_ready:
                referee.play(None, "next")
        elif late:
            referee.play(None, "pass")
        elif not self.not_ready:
            referee.stop_thinking()
        self._track_turn()

    def _track_turn(self) -> None:
        """After a move, restart the turn's timeout and clear `ready` as needed."""
        turn, bids = self.referee.turn, self.referee.bids
        if (turn, bids) != (self._turn, self._bids):  # A new bid may change anybody's mind.
            self.ready.clear()
        if turn != self._turn:
            self._turn_began = self.clock
        if turn.round != self._turn.round:
            self._enter(PlayStage.SENDING_BOARD)
        self._turn, self._bids = turn, bids

    def _time_left(self) -> float:
        rules, state = self.referee.rules, self.referee.state
        if rules.seconds_left(state) is not None:
            return math.inf
        limits = {rules.thinking: TIMEOUTS.thinking, "result": TIMEOUTS.result}
        return self._turn_began + limits.get(state.phase, TIMEOUTS.showing) - self.clock

    def seconds_left(self) -> int | None:
        left = self._time_left()
        if self.is_over or self.wait_message or left > _WARNING_SECONDS:
            return None
        return max(0, math.ceil(left))

    def close(self) -> None:
        self.referee.close()
        super().close()


class Standing(NamedTuple):
    """One racer's rank, score and level."""

    rank: int
    player: Player
    score: int
    level: int
    out: bool


class Race(SharedGame):
    """A chase game in which each player has a match on the same deals. The best score wins."""

    def match_of(self, player: Player) -> AnyMatch:
        return self.matches[self.players.index(player)]

    def standings(self) -> list[Standing]:
        scores = [match.rules.score(match.state) for match in self.matches]
        standings = []
        for player, match, score in zip(self.players, self.matches, scores, strict=True):
            rank = 1 + sum(other > score for other in scores)
            standings.append(
                Standing(rank, player, score, self.game.level(match.state), match.over)
            )
        return sorted(standings, key=lambda each: each.rank)

    def snapshot(self) -> object:
        """It leaves out the number of moves, because racers see only each other's scores."""
        present = [(bool(player.visit), player in self.ready) for player in self.players]
        news = self.has_save_failed, self.size_news
        return self.stage, present, self.standings(), self.seconds_left(), news

    def seconds_left(self) -> int:
        left = max(0, math.ceil(TIMEOUTS.race - self.clock))
        step = _COARSE_SECONDS if left > _COARSE_SECONDS else 1
        return math.ceil(left / step) * step

    def _advance_play(self) -> None:
        if self.clock >= TIMEOUTS.race:
            for match in self.matches:
                end_match(match)

    def unseat(self, player: Player, *, for_good: bool) -> None:
        super().unseat(player, for_good=for_good)
        if for_good:
            end_match(self.match_of(player))


AnySharedGame = SharedMatch | Race


def end_match(match: AnyMatch) -> None:
    if not match.ended:
        match.play_as(None, END)

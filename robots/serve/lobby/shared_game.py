"""People at different stations who play together: what a board game's table and a race share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ...engine.match import AnyMatch
from ...games import catalog
from ...ui.scene import Scene
from ..context import Guest

_LONGEST_STEP_SECONDS = 1.0  # A stall of the server costs nobody their time.


class Patience(NamedTuple):
    """The seconds for which the others can be kept waiting. docs/serve.md states each."""

    wire: float = 20  # for every screen to have the board
    reveal: float = 5  # and then its target
    regathering: float = 60  # for the rest, when the first comes back to an empty table
    thinking: float = 180  # with no bid and no buzz
    showing: float = 60  # where the rules set no limit
    result: float = 20
    race: float = 300


PATIENCE = Patience()


class Live(Scene):
    """A scene that shows what others are doing. The lobby has it drawn whenever `stamp` changes."""

    drawn: object = None  # the stamp as it was last drawn

    @abstractmethod
    def stamp(self) -> object: ...


@dataclass(eq=False)
class Player:
    name: str
    code: str  # the visitor's, which brings them back; empty once they have left for good
    guest: Guest | None = None  # while they are here

    @property
    def awaits_the_wire(self) -> bool:
        """Somebody who is reading the help is not waited for."""
        if self.guest is None or not isinstance(scene := self.guest.place.scene, Live):
            return False
        return scene.drawn != scene.stamp() or not self.guest.place.is_up_to_date


class Stage(Enum):
    REGATHERING = auto()
    SETTING = auto()  # the board is being sent
    REVEALING = auto()  # the target is being sent
    PLAYING = auto()


class SharedGame(ABC):
    """It is told the time, and has the one clock. That stands still while nobody is here."""

    def __init__(self, players: Sequence[Player], matches: Sequence[AnyMatch], now: float) -> None:
        self.players, self.matches = players, matches
        self.game = catalog.find(matches[0].setup.game)
        self.stage = Stage.SETTING
        self.clock = 0.0  # seconds of play
        self.ready: set[Player] = set()  # those who are content to go on
        self.deserted_at: float | None = now
        self._now = self._stage_began = now

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @property
    @abstractmethod
    def progress(self) -> str:
        """How far it has got, in a few words."""

    @abstractmethod
    def _play_on(self) -> None:
        """Do what is due by `clock`."""

    @abstractmethod
    def seconds_left(self) -> int | None:
        """Before it goes on without whoever it is waiting for."""

    @property
    def present(self) -> list[Player]:
        return [player for player in self.players if player.guest]

    @property
    def away(self) -> list[Player]:
        return [player for player in self.players if player.code and not player.guest]

    @property
    def not_ready(self) -> list[Player]:
        return [player for player in self.present if player not in self.ready]

    def stamp(self) -> object:
        seats = [(bool(p.code), bool(p.guest), p in self.ready) for p in self.players]
        lengths = [match.length for match in self.matches]
        return self.stage, seats, lengths, self.seconds_left()

    def seat(self, player: Player, guest: Guest, now: float) -> None:
        if not self.present:
            self._now, self.deserted_at = now, None
            self._enter(Stage.REGATHERING)
        player.guest = guest

    def unseat(self, player: Player, now: float, *, for_good: bool = False) -> None:
        player.guest = None
        self.ready.discard(player)
        if for_good:
            player.code = ""
        if not self.present:
            self.deserted_at = now

    def advance(self, now: float) -> None:
        passed, self._now = now - self._now, now
        if self.is_over or not self.present:
            return
        if self.stage is Stage.PLAYING:
            self.clock += min(passed, _LONGEST_STEP_SECONDS)
            self._play_on()
            return
        waited = now - self._stage_began
        if self.stage is Stage.REGATHERING:
            if not (self.away and self.not_ready) or waited >= PATIENCE.regathering:
                self._enter(Stage.SETTING)
            return
        setting = self.stage is Stage.SETTING
        late = waited >= (PATIENCE.wire if setting else PATIENCE.reveal)
        if late or not any(player.awaits_the_wire for player in self.players):
            self._enter(Stage.REVEALING if setting else Stage.PLAYING)

    def _enter(self, stage: Stage) -> None:
        self.stage, self._stage_began = stage, self._now
        self.ready.clear()

    @property
    def is_veiled(self) -> bool:
        return self.stage in (Stage.REGATHERING, Stage.SETTING) and not self.is_over

    @property
    def delay(self) -> str:
        """Why play has not begun, if it has not."""
        if self.is_over or (self.stage is Stage.PLAYING and self.present):
            return ""
        if self.stage is Stage.REGATHERING or not self.present:
            return f"Waiting for {names(self.away)} to come back" if self.away else "One moment"
        return "Waiting for every screen"

    def close(self) -> None:
        for match in self.matches:
            match.close()


def names(players: Sequence[Player]) -> str:
    return ", ".join(player.name for player in players)

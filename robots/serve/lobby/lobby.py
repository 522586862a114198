"""A server's shared games: those that wait for players, those that go on, and their limits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...crt.links.host import system
from ...games.base import Setup
from ...records.log import RecordError
from ...records.match import AnyMatch
from ...ui.game import AnyGame
from ..house import Guest, House
from ..loop import Task, describe_fault
from ..workers import RemoteThinker
from . import ledger
from .gathering import Gathering, Live, Player, names
from .race import Race, end
from .table import Table

_POLL_SECONDS, _DROWSY_SECONDS = 0.05, 60
_NOTING_SECONDS = 15  # of play, between two notes of a race's clock


@dataclass(eq=False)
class Offer:
    """A table that waits for players. The first of them chooses, and starts."""

    game: AnyGame
    origin: str
    players: list[Player] = field(default_factory=list)


@dataclass
class _Entry:
    path: Path
    origin: str
    noted_at: float = 0  # on its own clock


class Seat(NamedTuple):
    gathering: Gathering
    player: Player


class Lobby(Task):
    name = "lobby"

    def __init__(self, house: House) -> None:
        self.house = house
        self.offers: list[Offer] = []
        self.gatherings: dict[Gathering, _Entry] = {}
        self.past: Sequence[ledger.Past] = ()
        house.loop.add(self)
        house.on_leaving.append(self.stand_up)
        house.storage.has_seat = lambda code: self.seat_of(code) is not None
        for path in sorted(ledger.tables_folder().glob("*.table")):
            self._restore(path)
        self._list_past()

    def _log(self, news: str) -> None:
        if news:
            self.house.log(self.name, news)

    def _restore(self, path: Path) -> None:
        try:
            seating = ledger.read_seating(path)
        except RecordError as error:
            self._log(str(error))
            return
        gathering = self._gather(seating.players, seating.matches, _Entry(path, ""))
        if isinstance(gathering, Race):
            gathering.clock = seating.clock
        self._note(gathering)
        self._log(f"{gathering.game.name} waits for {names(gathering.away)}")

    def _gather(self, players: list[Player], matches: list[AnyMatch], entry: _Entry) -> Gathering:
        gathering: Gathering
        if matches[0].rules.seat_count == 1:
            gathering = Race(players, matches, system.clock())
        else:
            thinker = RemoteThinker(self.house.workers, lambda error: self._log(str(error)))
            gathering = Table(players, matches[0], thinker, system.clock())
        self.gatherings[gathering] = entry
        return gathering

    def seat_of(self, code: str) -> Seat | None:
        seats = (Seat(each, player) for each in self.gatherings for player in each.players)
        return next((seat for seat in seats if code and seat.player.code == code), None)

    def wake(self) -> None:
        self.due = min(self.due, system.clock())

    def refusal_to_open(self, guest: Guest) -> str | None:
        """If there is no room, a table that has long been deserted makes way."""
        limits, place = self.house.limits, guest.place
        origins = [offer.origin for offer in self.offers]
        origins += [entry.origin for entry in self.gatherings.values()]
        if place.remote and origins.count(place.origin) >= limits.tables_per_address:
            return "Your address has opened as many tables as it may"
        if len(origins) >= limits.tables and not self._clear_deserted(limits.reclaim_seconds, 1):
            return "Every table is taken. Join one, or try later"
        return None

    def _clear_deserted(self, seconds: float, most: int) -> bool:
        now = system.clock()
        since = {each: each.deserted_at for each in self.gatherings if each.deserted_at is not None}
        stale = sorted(
            (each for each in since if now - since[each] >= seconds), key=since.__getitem__
        )
        for gathering in stale[:most]:
            self._finish(gathering, "was deserted")
        return bool(stale)

    def start(self, offer: Offer, setup: Setup) -> Gathering:
        """Nobody is seated yet. Raises SetupError."""
        players = [Player(each.name, each.code) for each in offer.players]
        owners = players if offer.game.seats == 1 else players[:1]
        matches = [ledger.new_match(setup, owner.name) for owner in owners]
        path = ledger.tables_folder() / f"{os.urandom(6).hex()}.table"
        gathering = self._gather(players, matches, _Entry(path, offer.origin))
        self.offers.remove(offer)
        self._note(gathering)
        self._log(f"{setup.game} began, for {names(players)}")
        return gathering

    def stand_up(self, guest: Guest, *, for_good: bool = False) -> None:
        """From a waiting table, or from a game, where the seat is kept unless it is for good."""
        for offer in self.offers:
            offer.players[:] = [each for each in offer.players if each.guest is not guest]
        self.offers[:] = [offer for offer in self.offers if offer.players]
        if (seat := self.seat_of(guest.code)) and (for_good or seat.player.guest is guest):
            seat.gathering.unseat(seat.player, system.clock(), for_good=for_good)
            self._note(seat.gathering)
        self.wake()

    def _note(self, gathering: Gathering) -> None:
        entry = self.gatherings[gathering]
        entry.noted_at = gathering.clock
        write = partial(ledger.write_seating, entry.path, ledger.seating_text(gathering))
        self.house.disk.run(write, self._log)

    def turn(self, now: float, readable: bool) -> None:
        for gathering in list(self.gatherings):
            try:
                self._run(gathering, now)
            except Exception as error:  # The other tables play on.
                self._log(describe_fault(error))
                self._finish(gathering, "was ended by that fault")
        self._clear_deserted(self.house.limits.deserted_seconds, len(self.gatherings))
        anyone = False
        for guest in self.house.visits.values():
            anyone |= any(isinstance(scene, Live) for scene in guest.session.scenes)
            scene = guest.place.scene if guest.session.scenes else None
            if isinstance(scene, Live) and scene.drawn != scene.stamp():
                guest.place.refresh()
        self.due = now + (_POLL_SECONDS if anyone else _DROWSY_SECONDS)

    def _run(self, gathering: Gathering, now: float) -> None:
        gathering.advance(now)
        for match in gathering.matches:
            if match.length >= self.house.limits.moves_per_game:
                end(match)
        if gathering.is_over:
            self._finish(gathering, "is over")
        elif not any(player.code for player in gathering.players):
            self._finish(gathering, "was given up")
        elif isinstance(gathering, Race):
            if gathering.clock >= self.gatherings[gathering].noted_at + _NOTING_SECONDS:
                self._note(gathering)

    def _finish(self, gathering: Gathering, why: str) -> None:
        """Its screens keep its last position."""
        entry = self.gatherings.pop(gathering)
        for match in gathering.matches:
            end(match)
        self._close(gathering)
        self.house.disk.run(partial(entry.path.unlink, missing_ok=True))
        self._list_past()
        self._log(f"{gathering.game.name} for {names(gathering.players)} {why}")

    def _close(self, gathering: Gathering) -> None:
        gathering.close()
        for warning in {warning for match in gathering.matches for warning in match.warnings}:
            self._log(warning)

    def _list_past(self) -> None:
        in_use = {match.path for each in self.gatherings for match in each.matches}
        listing = partial(ledger.past_games, self.house.limits.shared_games_kept, in_use)
        self.house.disk.run(listing, partial(setattr, self, "past"))

    def close(self) -> None:
        for gathering in self.gatherings:
            self._note(gathering)
            self._close(gathering)

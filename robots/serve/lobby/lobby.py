"""A server's shared games: those that wait for players, those that go on, and their limits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...crt.links.host import system
from ...engine.match import AnyMatch
from ...engine.rules import Setup
from ...engine.savefile import StoredFileError
from ...ui.game import AnyGame
from ..context import Guest, ServerContext
from ..loop import Task, describe_fault
from . import ledger
from .race import Race, end
from .shared_game import Live, Player, SharedGame, names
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
    shared_game: SharedGame
    player: Player


class Lobby(Task):
    name = "lobby"

    def __init__(self, context: ServerContext) -> None:
        self.context = context
        self.offers: list[Offer] = []
        self.shared_games: dict[SharedGame, _Entry] = {}
        self.past: Sequence[ledger.Past] = ()
        context.loop.add(self)
        context.on_leaving.append(self.stand_up)
        context.storage.has_seat = lambda code: self.seat_of(code) is not None
        for path in sorted(ledger.tables_folder().glob("*.table")):
            self._restore(path)
        self._list_past()

    def _log(self, news: str) -> None:
        if news:
            self.context.log(self.name, news)

    def _restore(self, path: Path) -> None:
        try:
            seating = ledger.read_seating(path)
        except StoredFileError as error:
            self._log(str(error))
            return
        shared_game = self._gather(seating.players, seating.matches, _Entry(path, ""))
        if isinstance(shared_game, Race):
            shared_game.clock = seating.clock
        self._note(shared_game)
        self._log(f"{shared_game.game.name} waits for {names(shared_game.away)}")

    def _gather(self, players: list[Player], matches: list[AnyMatch], entry: _Entry) -> SharedGame:
        shared_game: SharedGame
        if matches[0].rules.seat_count == 1:
            shared_game = Race(players, matches, system.clock())
        else:
            jobs = self.context.new_job_runner(lambda error: self._log(str(error)))
            shared_game = Table(players, matches[0], jobs, system.clock())
        self.shared_games[shared_game] = entry
        return shared_game

    def seat_of(self, code: str) -> Seat | None:
        seats = (Seat(each, player) for each in self.shared_games for player in each.players)
        return next((seat for seat in seats if code and seat.player.code == code), None)

    def wake(self) -> None:
        self.due = min(self.due, system.clock())

    def refusal_to_open(self, guest: Guest) -> str | None:
        """If there is no room, a table that has long been deserted makes way."""
        limits, place = self.context.limits, guest.place
        origins = [offer.origin for offer in self.offers]
        origins += [entry.origin for entry in self.shared_games.values()]
        if place.remote and origins.count(place.origin) >= limits.tables_per_address:
            return "Your address has opened as many tables as it may"
        if len(origins) >= limits.tables and not self._clear_deserted(limits.reclaim_seconds, 1):
            return "Every table is taken. Join one, or try later"
        return None

    def _clear_deserted(self, seconds: float, most: int) -> bool:
        now = system.clock()
        since = {
            each: each.deserted_at for each in self.shared_games if each.deserted_at is not None
        }
        stale = sorted(
            (each for each in since if now - since[each] >= seconds), key=since.__getitem__
        )
        for shared_game in stale[:most]:
            self._finish(shared_game, "was deserted")
        return bool(stale)

    def start(self, offer: Offer, setup: Setup) -> SharedGame:
        """Nobody is seated yet. Raises SetupError."""
        players = [Player(each.name, each.code) for each in offer.players]
        owners = players if offer.game.seats == 1 else players[:1]
        matches = [ledger.new_match(setup, owner.name) for owner in owners]
        path = ledger.tables_folder() / f"{os.urandom(6).hex()}.table"
        shared_game = self._gather(players, matches, _Entry(path, offer.origin))
        self.offers.remove(offer)
        self._note(shared_game)
        self._log(f"{setup.game} began, for {names(players)}")
        return shared_game

    def stand_up(self, guest: Guest, *, for_good: bool = False) -> None:
        """From a waiting table, or from a game, where the seat is kept unless it is for good."""
        for offer in self.offers:
            offer.players[:] = [each for each in offer.players if each.guest is not guest]
        self.offers[:] = [offer for offer in self.offers if offer.players]
        if (seat := self.seat_of(guest.code)) and (for_good or seat.player.guest is guest):
            seat.shared_game.unseat(seat.player, system.clock(), for_good=for_good)
            self._note(seat.shared_game)
        self.wake()

    def _note(self, shared_game: SharedGame) -> None:
        entry = self.shared_games[shared_game]
        entry.noted_at = shared_game.clock
        write = partial(ledger.write_seating, entry.path, ledger.seating_text(shared_game))
        self.context.disk.submit(write, self._log)

    def turn(self, now: float, readable: bool) -> None:
        for shared_game in list(self.shared_games):
            try:
                self._run(shared_game, now)
            except Exception as error:  # The other tables play on.
                self._log(describe_fault(error))
                self._finish(shared_game, "was ended by that fault")
        self._clear_deserted(self.context.limits.deserted_seconds, len(self.shared_games))
        anyone = False
        for guest in self.context.visits.values():
            anyone |= any(isinstance(scene, Live) for scene in guest.session.scenes)
            scene = guest.place.scene if guest.session.scenes else None
            if isinstance(scene, Live) and scene.drawn != scene.stamp():
                guest.place.refresh()
        self.due = now + (_POLL_SECONDS if anyone else _DROWSY_SECONDS)

    def _run(self, shared_game: SharedGame, now: float) -> None:
        shared_game.advance(now)
        for match in shared_game.matches:
            if match.length >= self.context.limits.moves_per_game:
                end(match)
        if shared_game.is_over:
            self._finish(shared_game, "is over")
        elif not any(player.code for player in shared_game.players):
            self._finish(shared_game, "was given up")
        elif isinstance(shared_game, Race):
            if shared_game.clock >= self.shared_games[shared_game].noted_at + _NOTING_SECONDS:
                self._note(shared_game)

    def _finish(self, shared_game: SharedGame, why: str) -> None:
        """Its screens keep its last position."""
        entry = self.shared_games.pop(shared_game)
        for match in shared_game.matches:
            end(match)
        self._close(shared_game)
        self.context.disk.submit(partial(entry.path.unlink, missing_ok=True))
        self._list_past()
        self._log(f"{shared_game.game.name} for {names(shared_game.players)} {why}")

    def _close(self, shared_game: SharedGame) -> None:
        shared_game.close()
        for warning in {warning for match in shared_game.matches for warning in match.warnings}:
            self._log(warning)

    def _list_past(self) -> None:
        in_use = {match.path for each in self.shared_games for match in each.matches}
        listing = partial(ledger.past_games, self.context.limits.shared_games_kept, in_use)
        self.context.disk.submit(listing, partial(setattr, self, "past"))

    def close(self) -> None:
        for shared_game in self.shared_games:
            self._note(shared_game)
            self._close(shared_game)

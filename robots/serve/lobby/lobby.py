"""A server's shared games: starting, running, storing and ending them, within the limits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ...crt.links.host import system
from ...engine.match import AnyMatch
from ...engine.rules import Setup
from ...engine.savefile import StoredFileError
from ...ui.game import AnyGame
from ..context import BaseVisit, ServerContext
from ..loop import LoopTask, describe_fault
from ..storage import remove, tables_folder
from . import table_files
from .shared_games import AnySharedGame, LiveScene, Player, Race, SharedMatch, end_match, names

_POLL_SECONDS, _IDLE_POLL_SECONDS = 0.05, 60
_STORE_SECONDS = 5  # between writes of a race's clock, and between tries after a failed save


@dataclass(eq=False)
class PendingGame:
    """A shared game that is waiting for players. The first of them configures and starts it."""

    game: AnyGame
    origin: str
    players: list[Player] = field(default_factory=list)


class Lobby(LoopTask):
    """A task that starts, advances, stores and ends all shared games, and has them redrawn."""

    name = "lobby"

    def __init__(self, context: ServerContext) -> None:
        self.context = context
        self.pending_games: list[PendingGame] = []
        self.shared_games: list[AnySharedGame] = []
        self.finished: Sequence[table_files.FinishedGame] = ()
        for path in sorted(tables_folder().glob("*.table")):
            self._restore(path)
        self.list_finished()

    def _log(self, message: str) -> None:
        self.context.log(self.name, message)

    def _restore(self, path: Path) -> None:
        try:
            players, matches, clock = table_files.read_table(path)
        except StoredFileError as error:
            self._log(str(error))
            return
        if not self.context.host_options.offers(name := matches[0].setup.game):
            for match in matches:
                match.close()
            self._log(f"{name} for {names(players)} is kept until that game is offered")
            return
        shared_game = self._add_game(players, matches, path)
        if isinstance(shared_game, Race):
            shared_game.clock = clock
        self._store(shared_game)
        self._log(f"{shared_game.game.name} waits for {names(shared_game.away)}")

    def _add_game(
        self, players: list[Player], matches: list[AnyMatch], path: Path
    ) -> AnySharedGame:
        shared_game: AnySharedGame
        if matches[0].rules.seat_count == 1:
            shared_game = Race(players, matches, path)
        else:
            jobs = self.context.new_job_runner(lambda error: self._log(str(error)))
            shared_game = SharedMatch(players, matches[0], path, jobs)
        self.shared_games.append(shared_game)
        return shared_game

    def game_of(self, code: str) -> AnySharedGame | None:
        """The game in which this code has a seat."""
        games = (game for game in self.shared_games for each in game.players if each.code == code)
        return next(games, None) if code else None

    def refusal_to_open(self, visit: BaseVisit) -> str | None:
        """Why the visitor may not open a game, if so. A deserted one may be ended to make room."""
        limits, station = self.context.limits, visit.station
        origins = [each.origin for each in self.pending_games + self.shared_games]
        has_address = station.remote and station.origin
        if has_address and origins.count(station.origin) >= limits.tables_per_address:
            return "Your address has opened as many tables as it may"
        if len(origins) >= limits.tables and not self._clear_deserted(limits.reclaim_seconds, 1):
            return "Every table is taken. Join one, or try later"
        return None

    def _clear_deserted(self, seconds: float, max_ended: int) -> bool:
        """End the games that have been deserted for that long. Returns whether there were any."""
        stale = [each for each in self.shared_games if system.clock() - each.deserted_at >= seconds]
        stale.sort(key=lambda each: each.deserted_at)
        for shared_game in stale[:max_ended]:
            self._finish(shared_game, "was deserted")
        return bool(stale)

    def start(self, pending: PendingGame, setup: Setup) -> AnySharedGame:
        """Start a game, whose players must then take their seats. Raises SetupError."""
        players = [Player(each.name, each.code) for each in pending.players]
        owners = players if pending.game.seats == 1 else players[:1]
        has_room = self.context.storage.has_room
        matches = [table_files.new_match(setup, owner.name, has_room) for owner in owners]
        path = tables_folder() / f"{os.urandom(6).hex()}.table"
        shared_game = self._add_game(players, matches, path)
        shared_game.origin = pending.origin
        self.pending_games.remove(pending)
        self._store(shared_game)
        self._log(f"{setup.game} began, for {names(players)}")
        return shared_game

    def leave_game(self, visit: BaseVisit, *, for_good: bool = False) -> None:
        """Take a visitor out of any pending or running game. The seat is kept unless `for_good`."""
        for pending in self.pending_games:
            pending.players[:] = [each for each in pending.players if each.visit is not visit]
        self.pending_games[:] = [pending for pending in self.pending_games if pending.players]
        if shared_game := self.game_of(visit.code):
            player = shared_game.player_of(visit)
            if for_good or player.visit is visit:
                shared_game.unseat(player, for_good=for_good)
                self._store(shared_game)
        self.wake()

    def _store(self, shared_game: AnySharedGame) -> None:
        """Write any unsaved moves, and have the disk's thread write the `.table` file."""
        shared_game.save_matches()
        shared_game.stored_at = system.clock()
        data = table_files.encode_table(shared_game)

        def write() -> None:
            # This is no callback, because the loop runs none while the server is stopping.
            error = table_files.write_table(shared_game.path, data)
            if error and shared_game.is_written is not False:
                self.context.log(self.name, error)
            shared_game.is_written = not error

        self.context.disk.submit(write)

    def store_all(self) -> None:
        for shared_game in self.shared_games:
            self._store(shared_game)

    def turn(self, now: float, readable: bool) -> None:
        for shared_game in list(self.shared_games):
            try:
                self._run(shared_game, now)
            except Exception as error:  # The other games go on.
                self._log(describe_fault(error))
                self._finish(shared_game, "was ended by that fault")
        self._clear_deserted(self.context.limits.deserted_seconds, len(self.shared_games))
        any_live = False
        for visit in self.context.visits.values():
            any_live |= any(isinstance(scene, LiveScene) for scene in visit.scenes)
            scene = visit.station.scene if visit.scenes else None
            if isinstance(scene, LiveScene) and scene.drawn_snapshot != scene.snapshot():
                visit.station.refresh()
        self.due = now + (_POLL_SECONDS if any_live else _IDLE_POLL_SECONDS)

    def _run(self, shared_game: AnySharedGame, now: float) -> None:
        shared_game.advance(now)
        for match in shared_game.matches:
            if match.length >= self.context.limits.moves_per_game:
                end_match(match)
        if shared_game.is_over:
            self._finish(shared_game, "is over")
        elif not any(player.code for player in shared_game.players):
            self._finish(shared_game, "was given up")
        elif shared_game.has_save_failed or (isinstance(shared_game, Race) and shared_game.present):
            if now >= shared_game.stored_at + _STORE_SECONDS:
                self._store(shared_game)

    def _finish(self, shared_game: AnySharedGame, why: str) -> None:
        """End a game and remove it. The scenes that show it keep its last position."""
        self.shared_games.remove(shared_game)
        for match in shared_game.matches:
            end_match(match)
        self._close(shared_game)
        self.context.disk.submit(partial(remove, shared_game.path))
        for match in shared_game.matches:
            if match.path and match.save_error:  # With no end, it would never be listed or deleted.
                self.context.disk.submit(partial(remove, match.path))
        self.context.storage.games_since_sweep += 1
        self.list_finished()
        self._log(f"{shared_game.game.name} for {names(shared_game.players)} {why}")

    def _close(self, shared_game: AnySharedGame) -> None:
        shared_game.close()
        for warning in {warning for match in shared_game.matches for warning in match.warnings}:
            self._log(warning)

    def saves_in_use(self) -> set[Path | None]:
        """The disk's thread calls this too, so it reads a copy of the list."""
        return {match.path for each in self.shared_games.copy() for match in each.matches}

    def list_finished(self) -> None:
        most, offers = self.context.limits.shared_games_kept, self.context.host_options.offers
        listing = partial(table_files.list_finished, most, self.saves_in_use(), offers)
        self.context.disk.submit(listing, partial(setattr, self, "finished"))

    def close(self) -> None:
        for shared_game in self.shared_games:
            self._close(shared_game)

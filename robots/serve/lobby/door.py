"""The lobby's menus, and its rows in a visitor's own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...engine.savefile import StoredFileError
from ...games import catalog
from ...menu.daily import puzzle_of
from ...menu.replay import Recording, ReplayScene
from ...ui.game import AnyGame
from ...ui.menu import Item, Menu
from ...ui.scene import Scene, fits, too_small
from ..context import Guest, ServerContext
from ..prompts import DialogText, Notice
from .lobby import Lobby
from .menu import LiveMenu
from .race import Race
from .shared_game import SharedGame, names
from .table import Table
from .waiting import WaitingTable, screen_of, take_seat
from .watching import Watching, WatchingOne, WatchingRace, WatchingTable


def open_lobby(context: ServerContext) -> Lobby:
    lobby = Lobby(context)
    context.menu_rows.append(lambda guest: _Door(lobby, guest).home_rows())
    context.on_code.append(lambda guest: _Door(lobby, guest).welcome_back())
    return lobby


class _Door:
    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        self._lobby, self._guest, self._session = lobby, guest, guest.session

    def home_rows(self) -> list[Item]:
        rows = [Item("Play together", self._enter, "Across the terminals here; or watch", "p")]
        if seat := self._lobby.seat_of(self._guest.code):
            about = f"{seat.shared_game.game.title}: {names(seat.shared_game.players)}"
            rows.append(Item("Back to your seat", self._go_back, about, "r"))
        return rows

    def _go_back(self) -> str | None:
        seat = self._lobby.seat_of(self._guest.code)
        return take_seat(self._lobby, seat, self._guest) if seat else "That game is over"

    def welcome_back(self) -> bool:
        return self._go_back() is None

    def _enter(self) -> None:
        self._guest.go_home()  # A game of one's own is put away, and can be resumed.
        menu = LiveMenu(self._guest, "Play together", self._rows, self._session.close_top)
        self._session.scenes.append(menu)
        self._lobby.wake()

    def _rows(self) -> list[Item]:
        lobby = self._lobby
        opening = [
            Item(game.title, partial(self._open, game), "Open a table for others to join", name[0])
            for name, game in zip(catalog.NAMES, catalog.games(), strict=True)
            if game.seats > 1
        ]
        opening += [
            Item("A race", self._choose_race, "A chase game, on the same deals for all", "c"),
            Item("Replays", self._choose_replay, "Shared games that are over", "p"),
        ]
        joining = [
            Item(
                f"Join {offer.players[0].name}: {offer.game.name}",
                partial(offer.admit, self._guest),
                f"{offer.game.title}: {names(offer.players)}",
            )
            for offer in lobby.offers
            if isinstance(offer, WaitingTable)
        ]
        watching = [*map(self._row_for_gathering, lobby.shared_games), *self._rows_for_visitors()]
        return [
            *opening,
            Item(""),
            Item("Waiting for players" if joining else "No table is waiting for players"),
            *joining,
            Item(""),
            Item("Being played" if watching else "No game is being played"),
            *watching,
        ]

    def _row_for_gathering(self, shared_game: SharedGame) -> Item:
        def scene() -> Scene:
            if isinstance(shared_game, Race):
                return WatchingRace(self._guest, shared_game)
            assert isinstance(shared_game, Table)
            return WatchingTable(self._guest, shared_game)

        about = f"{names(shared_game.players)}; {shared_game.progress}"
        label = f"Watch {shared_game.players[0].name}: {shared_game.game.name}"
        return Item(label, partial(self._watch, scene), about)

    def _rows_for_visitors(self) -> list[Item]:
        rows = []
        for other in self._lobby.context.visits.values():
            session, name = other.session, other.initials or "a guest"
            if (match := session.match) and not match.over:
                game = catalog.find(match.setup.game)
                goes_on = partial(lambda s, m: s.match is m, session, match)
                scene = partial(WatchingOne, self._guest, match, name, goes_on)
                about = f"Alone; {game.level_name.lower()} {max(1, game.level(match.state))}"
                if puzzle_of(match):
                    about = "The daily puzzle; watching it marks your score"
                rows.append(Item(f"Watch {name}: {game.name}", partial(self._watch, scene), about))
        return rows

    def _watch(self, make: Callable[[], Scene]) -> str | None:
        context = self._lobby.context
        scenes = (guest.session.scenes for guest in context.visits.values())
        watchers = sum(any(isinstance(scene, Watching) for scene in each) for each in scenes)
        if watchers >= context.limits.watchers:
            return "Too many are watching already"
        return self._push(make())

    def _push(self, scene: Scene) -> str | None:
        screen = screen_of(self._guest)
        if not fits(needed := scene.needs(screen), screen):
            return too_small("that game", needed, screen)
        self._session.scenes.append(scene)
        return None

    def _open(self, game: AnyGame) -> str | None:
        return WaitingTable(self._lobby, game, self._guest.place.origin).admit(self._guest)

    def _choose(self, title: str, rows: list[Item]) -> None:
        session = self._session
        session.scenes.append(Menu(session.display, title, lambda: rows, session.close_top))

    def _choose_race(self) -> None:
        games = (game for game in catalog.games() if game.seats == 1)
        self._choose("A race", [Item(g.title, partial(self._open, g), g.about) for g in games])

    def _choose_replay(self) -> str | None:
        past = self._lobby.past
        if not past:
            return "No shared game is over yet"
        rows = [Item(f"Watch {p.game}", partial(self._replay, p.path), p.about) for p in past]
        self._choose("Replays", rows)
        return None

    def _replay(self, path: Path) -> None:
        """A long game takes a while to play through, so that is done outside the loop."""
        guest, session = self._guest, self._session
        words = DialogText("One moment", "The game is being fetched.", "")
        session.scenes.append(waiting := Notice(session.display, words, lambda: None))

        def fetch() -> Recording | None:
            try:
                return Recording(path)
            except StoredFileError:
                return None

        def show(recording: Recording | None) -> None:
            if waiting not in session.scenes:
                return
            session.close_top()
            refusal: str | None = "It cannot be opened"
            if recording:
                refusal = self._push(ReplayScene(session.display, session.scenes, recording, 1))
            if refusal:
                guest.tell("That game cannot be shown", refusal)
            guest.place.refresh()

        self._lobby.context.disk.submit(fetch, show)

"""The lobby's menus: opening, joining and watching games, and the waiting room."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count, filterfalse
from pathlib import Path
from typing import Any

from ...crt import Frame
from ...crt.links.host import system
from ...crt.opening.option_rows import option_rows
from ...crt.widgets.dialogs import DialogText
from ...crt.widgets.menu import Item, Menu
from ...crt.widgets.scene import Display, Scene, Size, fits, size_text, too_small
from ...engine.match import AnyMatch
from ...engine.rules import Setup, SetupError
from ...games import catalog
from ...games.tabletop.form import COMPUTERS, SKILL
from ...games.tabletop.rules import CHIPS, MOST_SEATS, TIMER
from ...menu.choices import family_of
from ...menu.daily import puzzle_of
from ...menu.options import game_of_row
from ...menu.replay import Recording, ReplayScene
from ...ui.game import AnyGame
from ..context import BaseVisit, room_for_field
from ..dialogs import MOST_INITIALS, CodeField
from ..host_options import OTHER_INITIALS
from .lobby import Lobby, PendingGame
from .playing import RaceScene, SeatScene, show_instructions
from .shared_games import AnySharedGame, LiveScene, Player, Race, names
from .watching import WatchMatchScene, WatchRaceScene, WatchScene, WatchSharedMatchScene

_POLL_SECONDS = 0.5  # Polling is costly: a hundred visitors may each have a hundred rows.
_MATCH_OPTIONS = (
    COMPUTERS._replace(cycle=range(4)),
    SKILL,
    CHIPS._replace(label="Chips to win", cycle=(3, 5, 8, 1, 2)),
    TIMER._replace(label="Timer, seconds", cycle=(0, 15, 30, 60, 120)),  # 0 is the game's own
)


class LiveMenu(Menu, LiveScene):
    """A menu whose rows other visitors change. A key chooses among the rows as last drawn."""

    def __init__(
        self,
        display: Display,
        title: str,
        rows: Callable[[], Sequence[Item]],
        leave: Callable[[], None],
    ) -> None:
        self._rows_now = rows
        self._shown = self._read_rows()
        super().__init__(display, title, lambda: self._shown, leave)

    def _read_rows(self) -> Sequence[Item]:
        rows, self._read_at = self._rows_now(), system.clock()
        self._labels = [(row.label, row.about) for row in rows]
        return rows

    def snapshot(self) -> object:
        if system.clock() >= self._read_at + _POLL_SECONDS:
            self._read_rows()
        return self._labels

    def draw(self, frame: Frame) -> None:
        self._shown, self.drawn_snapshot = self._read_rows(), self._labels
        super().draw(frame)


def _too_small_for(visit: BaseVisit, match: AnyMatch) -> str | None:
    screen, game = visit.station.endpoint.size, catalog.find(match.setup.game)
    needed = game.view(match.rules, visit.station.endpoint.abilities).needs(screen)
    return None if fits(needed, screen) else too_small(game.name, needed, screen)


def take_seat(lobby: Lobby, shared_game: AnySharedGame, visit: BaseVisit) -> str | None:
    """Close whatever the visitor was doing and show their seat, or return why not."""
    if refusal := _too_small_for(visit, shared_game.matches[0]):
        return refusal
    visit.go_home()
    shared_game.seat(visit)
    visit.initials = visit.initials or shared_game.player_of(visit).name[:MOST_INITIALS]
    if isinstance(shared_game, Race):
        visit.scenes.append(RaceScene(lobby, shared_game, visit))
    else:
        visit.scenes.append(SeatScene(lobby, shared_game, visit))
    visit.station.refresh()
    lobby.wake()
    return None


class WaitingRoom(PendingGame):
    """A pending game, with the menu in which its players wait and its options are chosen."""

    def __init__(self, lobby: Lobby, game: AnyGame, origin: str) -> None:
        super().__init__(game, origin)
        self._lobby = lobby
        self._opened = False
        self._needed: dict[tuple[Size, ...], list[Size]] = {}  # for the latest sizes of the screens
        switches = (each for each in game.menu_options.values() if each.kind is bool)
        self._options = (*_MATCH_OPTIONS, *switches)
        self._values: dict[str, Any] = {each.name: each.values[0] for each in self._options}

    def _setup(self, names: list[str], screens: list[Size], computers: int) -> Setup:
        options: dict[str, object] = {"race": True}
        if self.game.seats > 1:
            options = {
                name: self._values[name] for name in self.game.options if self._values.get(name)
            }
            options |= {"players": names, "computer": [self._values["skill"]] * computers}
        rows, columns = room_for_field((min(s[0] for s in screens), min(s[1] for s in screens)))
        field = self.game.field_size((rows - 1, columns))  # A race's standings take a row.
        return Setup(self.game.name, catalog.new_seed(), *field, options)

    def admit(self, visit: BaseVisit) -> str | None:
        """Ask for a name and give a seat, or say why not."""
        if refusal := self._refusal(visit):
            return refusal
        if visit.initials:
            self._add_player(visit)
            return None

        def named(initials: str) -> str | None:
            if visit.context.host_options.refuses(initials):
                return OTHER_INITIALS
            if initials and (refusal := self._refusal(visit)):
                return refusal
            visit.close_top()
            if initials:
                visit.initials = initials
                self._add_player(visit)
            return None

        text = "What shall the others call you? Up to three letters. Return alone goes back."
        content = DialogText(self.game.title, text, "Your initials")
        visit.scenes.append(CodeField(visit.station.endpoint, content, MOST_INITIALS, named))
        return None

    def _refusal(self, visit: BaseVisit) -> str | None:
        lobby = self._lobby
        if lobby.game_of(visit.code):
            return "You have a seat already. Go back to it, and leave it with q"
        if self._opened and self not in lobby.pending_games:
            return "That table has started, or closed"
        if len(self.players) >= MOST_SEATS:
            return "That table is full"
        sample = catalog.new_match(self._setup(["A", "B"], [visit.station.endpoint.size], 0))
        refusal = _too_small_for(visit, sample)
        return refusal or (None if self._opened else lobby.refusal_to_open(visit))

    def _add_player(self, visit: BaseVisit) -> None:
        lobby, taken = self._lobby, {player.name for player in self.players}
        choices = chain([visit.initials], (f"{visit.initials}{n}" for n in count(2)))
        allowed = filterfalse(lobby.context.host_options.refuses, choices)
        self.players.append(Player(next(n for n in allowed if n not in taken), visit.code, visit))
        if not self._opened:
            self._opened = True
            lobby.pending_games.append(self)

        def leave() -> None:
            lobby.leave_game(visit)
            visit.close_top()

        title = f"{visit.choices.row_of(self.game).title}  Your code: {visit.code}"
        visit.scenes.append(LiveMenu(visit.display, title, partial(self._rows, visit), leave))
        lobby.wake()

    def _rows(self, visit: BaseVisit) -> list[Item]:
        first = self.players[0] if self.players else Player("", "")
        rows = [Item("Start", self._start, "When everyone has sat down", "s")]
        if self.game.seats > 1:
            rows += option_rows(self._options, self._values)
        elif len((sets := visit.choices.rule_sets(family_of(self.game.name))).choices) > 1:
            rows += option_rows([sets], {sets.name: self.game.name}, self._choose_rule_set)
        if first.visit is not visit:
            refusal = f"{first.name} chooses, and starts"
            rows[0] = Item(f"Waiting for {first.name}", about=refusal, key="s")
            rows = [row._replace(action=lambda: refusal) for row in rows]
        instructions = Item("Instructions", partial(show_instructions, visit, self.game), key="?")
        here = " ".join(f"{p.name} (you)" if p.visit is visit else p.name for p in self.players)
        advice = Item("Your code regains your seat.")
        news = [Item(line) for line in self._size_news()]
        return [rows[0], *news, *rows[1:], instructions, Item(""), Item(f"Here: {here}"), advice]

    def _size_news(self) -> list[str]:
        """Two short lines about each player whose screen is too small for the game."""
        displays = {p.name: p.visit.display for p in self.players if p.visit}
        screens = tuple(display.size for display in displays.values())
        if screens and screens not in self._needed:  # A board is too slow to make at every poll.
            rules = catalog.new_match(self._setup(["A", "B"], list(screens), 0)).rules
            needs = [self.game.view(rules, d.abilities).needs(d.size) for d in displays.values()]
            self._needed = {screens: needs}
        lines = []
        for name, screen, needed in zip(
            displays, screens, self._needed.get(screens, ()), strict=True
        ):
            if not fits(needed, screen):
                sizes = f"it is {size_text(screen)}, and needs {size_text(needed)}"
                lines += [f"{name}'s screen is too small:", sizes]
        return lines

    def _choose_rule_set(self, _: str, name: str) -> None:
        self.game = catalog.find(name)

    def _start(self) -> str | None:
        visits = [player.visit for player in self.players if player.visit]
        computers = min(self._values["computers"], MOST_SEATS - len(visits))
        if len(visits) + computers < 2:
            alternative = ", or add a computer" if self.game.seats > 1 else ""
            return f"Wait for another player{alternative}"
        names = [player.name for player in self.players]
        setup = self._setup(names, [visit.station.endpoint.size for visit in visits], computers)
        try:
            if news := self._size_news():
                return " ".join(news[:2])
            shared_game = self._lobby.start(self, setup)
        except SetupError as error:
            return str(error)
        for visit in visits:
            take_seat(self._lobby, shared_game, visit)
        return None


class LobbyMenus:
    """The lobby's menus for one visitor, from which they open, join, watch and replay games."""

    def __init__(self, lobby: Lobby, visit: BaseVisit) -> None:
        self._lobby, self._visit = lobby, visit

    def _games(self) -> list[AnyGame]:
        return [catalog.find(name) for name in self._lobby.context.host_options.games]

    def home_rows(self) -> list[Item]:
        """The lobby's rows in the visitor's main menu."""
        rows = [Item("Play together", self._enter, "Across the terminals here; or watch", "p")]
        if shared_game := self._lobby.game_of(self._visit.code):
            about = f"{shared_game.game.title}: {names(shared_game.players)}"
            rows.append(Item("Back to your seat", self.restore_seat, about, "r"))
        return rows

    def restore_seat(self) -> str | None:
        """Put the visitor back in their seat, or return why not."""
        game = self._lobby.game_of(self._visit.code)
        return take_seat(self._lobby, game, self._visit) if game else "That game is over"

    def _enter(self) -> None:
        visit = self._visit
        visit.go_home()  # This closes the visitor's own game, which can be resumed.
        visit.scenes.append(LiveMenu(visit.display, "Play together", self._rows, visit.close_top))
        self._lobby.wake()

    def _rows(self) -> list[Item]:
        lobby, games, about = self._lobby, self._games(), "Open a table for others to join"
        opening = [
            Item(game.title, partial(self._open, game), about, game.name[0])
            for game in games
            if game.seats > 1
        ]
        if any(game.seats == 1 for game in games):
            about = "A chase game, on the same deals for all"
            opening.append(Item("A race", self._choose_race, about, "c"))
        opening.append(Item("Replays", self._choose_replay, "Shared games that are over", "p"))
        joining = [
            Item(
                f"Join {pending.players[0].name}: {pending.game.name}",
                partial(pending.admit, self._visit),
                f"{pending.game.title}: {names(pending.players)}",
            )
            for pending in lobby.pending_games
            if isinstance(pending, WaitingRoom)
        ]
        watching = [*map(self._row_for_shared_game, lobby.shared_games), *self._rows_for_visitors()]
        return [
            *opening,
            Item(""),
            Item("Waiting for players" if joining else "No table is waiting for players"),
            *joining,
            Item(""),
            Item("Being played" if watching else "No game is being played"),
            *watching,
        ]

    def _row_for_shared_game(self, shared_game: AnySharedGame) -> Item:
        scene: Callable[[], Scene]
        if isinstance(shared_game, Race):
            scene, progress = partial(WatchRaceScene, self._visit, shared_game), "a race"
        else:
            scene = partial(WatchSharedMatchScene, self._visit, shared_game)
            progress = f"round {shared_game.referee.state.round}"
        about = f"{names(shared_game.players)}; {progress}"
        label = f"Watch {shared_game.players[0].name}: {shared_game.game.name}"
        return Item(label, partial(self._watch, scene), about)

    def _rows_for_visitors(self) -> list[Item]:
        rows = []
        for other in self._lobby.context.visits.values():
            name = other.initials or "a guest"
            if (match := other.match) and not match.over:
                game = catalog.find(match.setup.game)
                scene = partial(WatchMatchScene, self._visit, match, name, other)
                about = f"Alone; {game.level_name.lower()} {max(1, game.level(match.state))}"
                if puzzle_of(match):
                    if not self._visit.allows_hints:
                        continue
                    about = "The daily puzzle; watching it marks your score"
                rows.append(Item(f"Watch {name}: {game.name}", partial(self._watch, scene), about))
        return rows

    def _watch(self, make: Callable[[], Scene]) -> str | None:
        context = self._lobby.context
        scenes = (visit.scenes for visit in context.visits.values())
        watchers = sum(any(isinstance(scene, WatchScene) for scene in each) for each in scenes)
        if watchers >= context.limits.watchers:
            return "Too many are watching already"
        return self._visit.push_if_fits(make())

    def _open(self, game: AnyGame) -> str | None:
        return WaitingRoom(self._lobby, game, self._visit.station.origin).admit(self._visit)

    def _choose(self, title: str, rows: list[Item]) -> None:
        visit = self._visit
        visit.scenes.append(Menu(visit.display, title, lambda: rows, visit.close_top))

    def _choose_race(self) -> None:
        rows = (row for row in self._visit.choices.rows() if row.seats == 1)
        games = (game_of_row(self._visit, row) for row in rows)
        self._choose("A race", [Item(g.title, partial(self._open, g), g.about) for g in games])

    def _choose_replay(self) -> str | None:
        finished = self._lobby.finished
        if not finished:
            return "No shared game is over yet"
        rows = [Item(f"Watch {g.game}", partial(self._replay, g.path), g.about) for g in finished]
        self._choose("Replays", rows)
        return None

    def _replay(self, path: Path) -> None:
        visit = self._visit

        def show(recording: Recording) -> str | None:
            return visit.push_if_fits(ReplayScene(visit.display, visit.scenes, recording, 1))

        visit.fetch("The game", partial(Recording, path), show, "That game cannot be shown")

"""Sitting down: a name, the wait for other players, the start, and coming back to a seat."""

from collections.abc import Callable
from functools import partial

from ...crt.links.host import system
from ...engine.match import AnyMatch
from ...engine.rules import Setup, SetupError
from ...games import catalog
from ...games.tabletop.form import Setting
from ...games.tabletop.rules import LEVELS, MOST_SEATS
from ...ui.game import AnyGame
from ...ui.menu import Item
from ...ui.scene import Size, fits, too_small
from ..context import Guest
from ..prompts import MOST_INITIALS, DialogText, TextField
from ..visit import room_for_field
from .host import show_instructions
from .lobby import Lobby, Offer, Seat
from .menu import LiveMenu
from .race import Race
from .racing import RaceScene
from .seat import SeatScene
from .shared_game import Player
from .table import Table

_CHIPS = (3, 5, 8, 1, 2)
_TIMERS = (0, 15, 30, 60, 120)  # 0 is the game's own


def screen_of(guest: Guest) -> Size:
    return guest.place.endpoint.rows, guest.place.endpoint.columns


def _too_small_for(guest: Guest, match: AnyMatch) -> str | None:
    screen, game = screen_of(guest), catalog.find(match.setup.game)
    needed = game.view(match.rules, guest.place.endpoint.abilities).needs(screen)
    return None if fits(needed, screen) else too_small(game.name, needed, screen)


def take_seat(lobby: Lobby, seat: Seat, guest: Guest) -> str | None:
    """Or say why not. Whatever else the guest was doing is put away."""
    shared_game, player = seat
    if refusal := _too_small_for(guest, shared_game.matches[0]):
        return refusal
    guest.go_home()
    shared_game.seat(player, guest, system.clock())
    guest.initials = guest.initials or player.name[:MOST_INITIALS]
    if isinstance(shared_game, Race):
        guest.session.scenes.append(RaceScene(lobby, shared_game, player, guest))
    else:
        assert isinstance(shared_game, Table)
        guest.session.scenes.append(SeatScene(lobby, shared_game, player, guest))
    guest.place.refresh()
    lobby.wake()
    return None


class WaitingTable(Offer):
    def __init__(self, lobby: Lobby, game: AnyGame, origin: str) -> None:
        super().__init__(game, origin)
        self._lobby = lobby
        self._opened = False
        self._computers = Setting("Computers", range(4))
        self._level = Setting("Their level", LEVELS)
        self._options: dict[str, Setting[object]] = {
            "chips": Setting("Chips to win", _CHIPS),
            "timer": Setting("Timer, seconds", _TIMERS, zero="usual"),
            **{name: Setting(label, (False, True)) for name, label in game.switches.items()},
        }

    def _setup(self, names: list[str], screens: list[Size], computers: int) -> Setup:
        options: dict[str, object] = {"race": True}
        if self.game.seats > 1:
            options = {name: each.value for name, each in self._options.items() if each.value}
            options |= {"players": names, "computer": [self._level.value] * computers}
        rows, columns = room_for_field((min(s[0] for s in screens), min(s[1] for s in screens)))
        field = self.game.field_size((rows - 1, columns))  # A race's standings take a row.
        return Setup(self.game.name, catalog.new_seed(), *field, options)

    def admit(self, guest: Guest) -> str | None:
        """Ask for a name and give a seat, or say why not."""
        if refusal := self._refusal(guest):
            return refusal
        if guest.initials:
            self._seat(guest)
            return None

        def named(initials: str) -> str | None:
            if initials and (refusal := self._refusal(guest)):
                return refusal
            guest.session.close_top()
            if initials:
                guest.initials = initials
                self._seat(guest)
            return None

        text = "What shall the others call you? Up to three letters. Return alone goes back."
        words = DialogText(self.game.title, text, "Your initials")
        guest.session.scenes.append(TextField(guest.place.endpoint, words, MOST_INITIALS, named))
        return None

    def _refusal(self, guest: Guest) -> str | None:
        lobby = self._lobby
        if lobby.seat_of(guest.code):
            return "You have a seat already. Go back to it, and leave it with q"
        if self._opened and self not in lobby.offers:
            return "That table has started, or closed"
        if len(self.players) >= MOST_SEATS:
            return "That table is full"
        sample = catalog.new_match(self._setup(["A", "B"], [screen_of(guest)], 0))
        refusal = _too_small_for(guest, sample)
        return refusal or (None if self._opened else lobby.refusal_to_open(guest))

    def _seat(self, guest: Guest) -> None:
        lobby, taken = self._lobby, {player.name for player in self.players}
        choices = (guest.initials, *(f"{guest.initials}{n}" for n in range(2, MOST_SEATS + 1)))
        self.players.append(Player(next(n for n in choices if n not in taken), guest.code, guest))
        if not self._opened:
            self._opened = True
            lobby.offers.append(self)

        def leave() -> None:
            lobby.stand_up(guest)
            guest.session.close_top()

        title = f"{self.game.title}  Your code: {guest.code}"
        guest.session.scenes.append(LiveMenu(guest, title, partial(self._rows, guest), leave))
        lobby.wake()

    def _rows(self, guest: Guest) -> list[Item]:
        first = self.players[0] if self.players else Player("", "")
        rows = [Item("Start", self._start, "When everyone has sat down", "s")]
        if self.game.seats > 1:
            rows += [self._computers.item(), self._level.item()]
            rows += [each.item() for each in self._options.values()]
        if first.guest is not guest:
            refuse: Callable[[], str] = partial("{} chooses, and starts".format, first.name)
            rows = [row._replace(action=refuse) for row in rows]
            rows[0] = Item(f"Waiting for {first.name}", refuse, refuse(), "s")
        reading = Item("Instructions", partial(show_instructions, guest, self.game), key="?")
        here = " ".join(each.name + " (you)" * (each.guest is guest) for each in self.players)
        advice = Item("Keep your code: it brings you back to your seat.")
        return [*rows, reading, Item(""), Item(f"Here: {here}"), advice]

    def _start(self) -> str | None:
        guests = [player.guest for player in self.players if player.guest]
        computers = min(self._computers.value, MOST_SEATS - len(guests))
        if len(guests) + computers < 2:
            return "Wait for another player" + ", or add a computer" * (self.game.seats > 1)
        names = [player.name for player in self.players]
        setup = self._setup(names, [screen_of(guest) for guest in guests], computers)
        try:
            sample = catalog.new_match(setup)
            for name, guest in zip(names, guests, strict=True):
                if _too_small_for(guest, sample):
                    return f"The screen of {name} is too small"
            shared_game = self._lobby.start(self, setup)
        except SetupError as error:
            return str(error)
        for player, guest in zip(shared_game.players, guests, strict=True):
            take_seat(self._lobby, Seat(shared_game, player), guest)
        return None

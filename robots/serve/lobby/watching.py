"""Watching a game that others play. No key reaches it, and nothing private is shown."""

from ...crt import Frame
from ...crt.input.keys import Key
from ...crt.widgets.pages import text_width
from ...crt.widgets.scene import Size, first_fitting, normalise_key
from ...engine.match import AnyMatch
from ...games import catalog
from ...games.tabletop.dialog import Dialog, button
from ...games.tabletop.seat_input import KeyboardSeats
from ...ui.game_scene import View
from ..context import BaseVisit
from .playing import draw_standings, match_status
from .shared_games import LiveScene, Race, SharedMatch


class WatchScene(LiveScene):
    """A spectator's scene, whose keys only leave it."""

    click_key = "q"

    def __init__(self, visit: BaseVisit) -> None:
        self._visit = visit

    def press(self, key: Key) -> None:
        if normalise_key(key) in ("q", "escape", "o"):
            self._visit.close_top()


class WatchMatchScene(WatchScene):
    """A spectator's view of one person's match."""

    def __init__(self, visit: BaseVisit, match: AnyMatch, name: str, owner: BaseVisit | None):
        """`owner` is the visit that plays the match, unless it belongs to a race."""
        super().__init__(visit)
        visit.note_seen(match)
        self._match, self._name, self._owner = match, name, owner
        game = catalog.find(match.setup.game)
        self._view: View[object] = game.view(match.rules, visit.display.abilities)

    def _is_active(self) -> bool:
        return self._owner is None or self._owner.match is self._match

    def snapshot(self) -> object:
        return self._match.length, self._is_active()

    def needs(self, screen: Size) -> Size:
        return self._view.needs(screen)

    def draw(self, frame: Frame) -> None:
        self.drawn_snapshot = self.snapshot()
        news = f"Watching {self._name}" if self._is_active() else f"{self._name} has stopped"
        news = "Game over" if self._match.over else news
        self._view.draw(frame, self._match.state, f"{news}; q leaves")


class WatchSharedMatchScene(WatchScene):
    """A spectator's view of a shared match, without any player's private try."""

    def __init__(self, visit: BaseVisit, shared: SharedMatch) -> None:
        super().__init__(visit)
        self._shared, rules = shared, shared.referee.rules
        self._view = shared.game.view(rules, visit.display.abilities)
        self._view.keyboard = KeyboardSeats(rules.seats, only=())

    def snapshot(self) -> object:
        return self._shared.snapshot()

    def needs(self, screen: Size) -> Size:
        needed: Size = self._view.needs(screen)
        return needed

    def draw(self, frame: Frame) -> None:
        self.drawn_snapshot = self.snapshot()
        shared, view, state = self._shared, self._view, self._shared.referee.state
        view.task_hidden = shared.is_task_hidden
        dialog = Dialog(shared.wait_message, buttons=[button("q", "stop watching")])
        if not shared.wait_message:
            ended = shared.is_over and state.phase != "over"
            prompt = "The match was ended" if ended else view.prompt(state)
            news = ". ".join(filter(None, (view.news(state).rstrip("."), match_status(shared))))
            prompt = prompt.removesuffix(". Press Return")
            dialog = Dialog(prompt, news, view.route_lines(state), dialog.buttons)
        view.present(frame, state, state, dialog)


class WatchRaceScene(WatchScene):
    """A spectator's view of a race's standings, in which a number opens that racer's field."""

    def __init__(self, visit: BaseVisit, race: Race) -> None:
        super().__init__(visit)
        self._race = race
        self._refusal = ""

    def snapshot(self) -> object:
        return self._race.snapshot()

    def draw(self, frame: Frame) -> None:
        self.drawn_snapshot = self.snapshot()
        keys = " ".join(f"{n}={each.name}" for n, each in enumerate(self._race.players, 1))
        prompt = self._refusal or first_fitting(
            text_width(frame), f"Watch {keys}; q leaves", "A number watches; q leaves"
        )
        draw_standings(frame, self._visit.display, self._race, prompt)

    def press(self, key: Key) -> None:
        race, self._refusal = self._race, ""
        by_key = {str(n): each for n, each in enumerate(race.players, 1)}
        player = by_key.get(str(normalise_key(key)))
        if player is None:
            super().press(key)
            return
        is_racing = any(each.code == self._visit.code for each in race.players)
        if is_racing and not self._visit.allows_hints:  # A rival's deals are the same.
            self._refusal = "Not in your own race; q leaves"
            return
        scene = WatchMatchScene(self._visit, race.match_of(player), player.name, None)
        if refusal := self._visit.push_if_fits(scene):
            self._visit.show_notice("Too small", refusal)

"""A board game's front page, and the lessons that its Learn entry runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..crt.widgets.menu import Item
from ..engine.referee import Referee
from ..engine.rules import GivenOptions, Setup
from ..games import catalog
from ..games.tabletop.dialog import Dialog
from ..games.tabletop.form import solo_options
from ..games.tabletop.scene import BoardScene
from ..games.tabletop.seat_input import SeatInput
from ..ui.game import AnyGame
from ..ui.key_layout import LAYOUTS
from ..ui.lesson import Lesson
from ..ui.room import require_room
from .host import Form, MenuHost, push_menu, show_instructions


def show_front_page(host: MenuHost, game: AnyGame, options: GivenOptions, form: Form) -> None:
    """Show the game's form, with Learn before it and the instructions after it."""

    def solo() -> str | None:
        return host.try_to_start(game, solo_options(host.choices.options(game, options)))

    def learn() -> None:
        Course(host, game, solo).begin(0)

    first = Item("Learn", partial(host.attempt, learn), "New here? Three easy puzzles show you how")
    last = Item("Instructions", partial(show_instructions, host, game), "The rules and keys", "?")
    push_menu(host, game.title, lambda: [first, *form(), last])


class Course:
    """A run through a game's lessons, and the `GameHost` of their scenes.

    Each lesson is a match that the session never holds. So nothing is saved or scored, and a game
    in progress stays as it is.
    """

    def __init__(self, host: MenuHost, game: AnyGame, then: Callable[[], str | None]) -> None:
        """`then` follows the last lesson. If it fails, it returns the reason."""
        self.display, self.allows_hints = host.display, host.allows_hints
        self.keys = LAYOUTS[host.choices.keys]
        self._host, self._game, self._then = host, game, then
        self._lessons = game.lessons()
        self._depth = len(host.scenes)  # of the stack, without a lesson
        self._referee: Referee[Any, Any] | None = None
        host.on_close.append(self._stop_solving)

    def _stop_solving(self) -> list[str]:
        """Cancel any search for a hint. As one of `on_close`, it returns no notes."""
        if self._referee:
            self._referee.close()
        return []

    def begin(self, index: int) -> None:
        """Raises SetupError if the display is too small."""
        game, lesson = self._game, self._lessons[index]
        setup = Setup(game.name, 0, *game.field_size((0, 0)), {"solo": True, "board": lesson.board})
        match = catalog.new_match(setup)
        match.rules.scored = False
        match.state = lesson.start(match.rules)
        view = game.view(match.rules, self.display.abilities)
        view.heading = f"{index + 1}/{len(self._lessons)} {lesson.idea}"
        if not index:
            require_room(game.name, view.needs, self.display)
        self._stop_solving()
        self._referee = game.referee(match, False, self._host.jobs)
        scene = game.scene(self, self._referee, view)
        assert isinstance(scene, BoardScene)
        is_last = index + 1 == len(self._lessons)
        following = self._then if is_last else partial(self.begin, index + 1)
        scene.seat_input = _LessonInput(scene, lesson, following, is_last=is_last)
        self._host.scenes[self._depth :] = [scene]

    def show_instructions(self) -> None:
        show_instructions(self._host, self._game, saving=False)

    def quit(self) -> None:
        """Go back to the front page."""
        self._stop_solving()
        del self._host.scenes[self._depth :]

    show_menu = finish = quit

    def save_score(self) -> None:
        """A lesson has no score."""

    def take_over(self) -> None:
        """A lesson is never a demonstration."""


class _LessonInput(SeatInput):
    """Puts a lesson's words in its scene's dialog, and leads from its result to what follows."""

    def __init__(
        self,
        scene: BoardScene[Any, Any, Any],
        lesson: Lesson,
        following: Callable[[], str | None],
        *,
        is_last: bool,
    ) -> None:
        super().__init__(scene.referee)
        self._scene, self._lesson, self._following = scene, lesson, following
        self._next = "Solo" if is_last else "the next lesson"

    def go_on(self) -> None:
        self._scene.message = self._following() or ""

    def adjust_dialog(self, dialog: Dialog) -> Dialog:
        scene = self._scene
        if scene.state.phase != "result":
            return dialog._replace(news=dialog.news or self._lesson.instruction)
        verdict = "Solved!" if scene.was_solved() else "Not solved."
        prompt = f"{verdict} Press Return for {self._next}"
        return dialog._replace(prompt=prompt, news=scene.message or self._lesson.conclusion)

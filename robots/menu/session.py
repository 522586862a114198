"""A user's session: starting, switching, resuming and ending games."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..crt.widgets.pages import Pager
from ..crt.widgets.scene import Display, Scene, Size
from ..engine import scores
from ..engine.jobs import LOCAL_RUNNER, JobRunner, Result
from ..engine.match import AnyMatch
from ..engine.referee import Referee
from ..engine.rules import GivenOptions, Setup, SetupError
from ..engine.savefile import END, StoredFileError, is_resumable
from ..engine.saves import Saves
from ..engine.scores import DAILY
from ..games import catalog
from ..ui.game import AnyGame
from ..ui.game_scene import GameScene
from ..ui.key_layout import LAYOUTS, KeyLayout
from ..ui.room import require_room
from .choices import Choices
from .daily import ANY_PUZZLE, puzzle_of, saved_tries
from .instructions import instructions

if TYPE_CHECKING:
    from .rankings import Tables

_ALL_SAVES = Saves()


class Preferences(NamedTuple):
    """The user's choices that apply to every game of a session."""

    options: GivenOptions
    player: str | Callable[[], str]  # a function is called for each new game
    seed: int | None = None  # of the first game; later games count up from it
    intro: bool = True  # whether a game starts with its instructions
    demo: bool = False
    recall: bool = False  # whether the options set in the menu of earlier runs apply
    remember: bool = False  # whether those set in this run's are kept for later runs
    offer_size: bool = True  # whether the menu offers a choice of the field's size


class DailyTries(NamedTuple):
    """What a user's saves hold of one day's puzzle."""

    date: str
    tried: bool
    unfinished: Path | None


def _game_of(match: AnyMatch) -> AnyGame:
    return catalog.find(match.setup.game)


def _end(match: AnyMatch) -> None:
    """Mark a match as finished. One without moves has no save, and must not get one."""
    if match.last_move and not match.ended:
        match.play_as(None, END)


def _is_saved_unplayed(match: AnyMatch) -> bool:
    return match.saved and match.path is not None and not catalog.was_played(match.path)


def _close(match: AnyMatch) -> None:
    """Close a match, and keep its save only if it was played. To see a daily puzzle is a try."""
    match.close()
    if DAILY not in match.marks and _is_saved_unplayed(match):
        match.delete_new_save()


class Session:
    """One user's time at one display. It owns the stack of scenes and the current match.

    It is the `GameHost` of a game's scene and the `MenuHost` of the menus. The methods that return
    `str | None` return the reason for a failure, for the scene to show.
    """

    allows_hints = True

    def __init__(
        self,
        display: Display,
        preferences: Preferences,
        saves: Saves | None = _ALL_SAVES,
        jobs: JobRunner = LOCAL_RUNNER,
    ) -> None:
        """If `saves` is None, no games are listed, and neither games nor scores are saved."""
        self.display = display
        self.demo = preferences.demo
        self.saves = None if self.demo else saves
        self.scenes: list[Scene] = []
        self.match: AnyMatch | None = None
        self.daily_date = ""  # that of the last daily puzzle that was entered
        self.warnings: list[str] = []
        self.choices = Choices(
            preferences.options,
            recall=preferences.recall,
            remember=preferences.remember,
            offer_size=preferences.offer_size,
        )
        if self.choices.warning:
            self.warnings.append(self.choices.warning)
        self.on_close: list[Callable[[], list[str]]] = []
        self._preferences, self._saves_for_play = preferences, saves
        self._referee: Referee[Any, Any] | None = None
        self.jobs = jobs
        self._games_begun = 0
        self._seating_at_start: GivenOptions = {}  # as the menu had it when the match was entered
        self._agreed_to_leave = False  # the match in progress; going back in the menus undoes it
        self._saved_score: scores.ScoreEntry | None = None

    @property
    def _room_for_field(self) -> Size:
        return self.display.size

    @property
    def _player(self) -> str:
        player = self._preferences.player
        return player if isinstance(player, str) else player()

    @property
    def keys(self) -> KeyLayout:
        return LAYOUTS[self.choices.keys]

    def in_progress(self) -> AnyMatch | None:
        """The match that closing the menus goes back to, if there is one."""
        return self.match if self.match and not self.match.ended else None

    def options_for(self, game: AnyGame) -> GivenOptions:
        """The options for a game chosen in the menu."""
        match = self.match
        # A resumed game passes its options on to Play again, so the menu must show them.
        inherits = match and match.setup.game == game.name and game.seats == 1
        return self.choices.options(game, match.setup.options if match and inherits else {})

    def begin(self, game: AnyGame, *, from_menu: bool = False) -> None:
        """Start a new game, after its front page or its instructions. Raises SetupError."""
        options = self.options_for(game)
        if not from_menu and "board" in game.options and "board" in self._preferences.options:
            options = {**options, "board": self._preferences.options["board"]}

        if game.seats > 1 and not self.demo:  # Other games start without importing the menus.
            from .learn import show_front_page
            from .options import form_for

            form = form_for(self, game, options)
            if form and self._preferences.intro:
                self._require_room(self._new_match(game, options))
                show_front_page(self, game, options, form)
                return
            if form:
                seating = game.seating(self.choices.values(game))
                options = {**options, **{name: each for name, each in seating.items() if each}}

        def start() -> None:
            # A fresh match, since the window may have been resized during the instructions.
            self._enter(self._new_match(game, options))

        self._introduce(self._new_match(game, options), start)

    def _saved_games(self) -> list[Path]:
        """The latest first. If they cannot be listed, a game warns that it cannot be saved."""
        try:
            return self.saves.games() if self.saves else []
        except StoredFileError:
            return []

    def _tell(self, message: str) -> None:
        """Put a message on the game's screen, unless it already has one."""
        if isinstance(scene := self.scenes[0], GameScene):
            scene.message = scene.message or message

    def begin_daily(self) -> None:
        """Start today's puzzle, or resume a try at it. Options do not apply. Raises SetupError."""
        self._enter_daily(self._find_daily_tries())

    def _find_daily_tries(self) -> DailyTries:
        """This reads the saves and changes nothing, so it may run in another thread."""
        today = catalog.today()
        tries = self._own_tries(scores.daily_field(today))
        return DailyTries(today, bool(tries), next(filter(is_resumable, tries), None))

    def _enter_daily(self, tries: DailyTries) -> None:
        if tries.unfinished and self.choose_save(tries.unfinished) is None:
            return
        match = self._autosave(catalog.daily_match(tries.date, self._player, practised=tries.tried))
        self._introduce(match, partial(self._enter, match))

    def _own_tries(self, puzzle: str) -> list[Path]:
        return saved_tries(puzzle, self._saved_games(), self._player)

    def daily_tries(self) -> list[Path]:
        """The user's saved tries at every day's puzzle. It may run in another thread."""
        return self._own_tries(ANY_PUZZLE)

    def fetch(
        self, what: str, load: Callable[[], Result], use: Callable[[Result], str | None], title: str
    ) -> None:
        """Call `load`, which reads saves, and `use` the result. A server does so in a thread."""
        use(load())

    def _introduce(self, match: AnyMatch, then: Callable[[], None]) -> None:
        """Show the instructions and call `then`. If they are skipped, start `match` at once."""
        self._require_room(match)
        if self.demo or not self._preferences.intro:
            self._enter(match)
        else:
            text = self._instructions_for(match)
            self.scenes.append(Pager(text, then, self.display))

    def _instructions_for(self, match: AnyMatch) -> str:
        game, saving = _game_of(match), match.path is not None and not match.save_error
        if game.earlier and catalog.has_earlier_rules(match):
            game = game._replace(help=game.earlier.help)
        return instructions(
            game, match.rules.allows_undo, saving=saving, hints=self.allows_hints, keys=self.keys
        )

    def resume(self, match: AnyMatch, *, may_wait: bool = False) -> None:
        self._require_room(match, may_wait=may_wait)
        self._enter(match)

    def _new_match(self, game: AnyGame, options: GivenOptions) -> AnyMatch:
        player, first_seed = self._player, self._preferences.seed
        options = game.seat(options, player, self.demo)
        unused = [option.name for option in game.inapplicable(options)]  # They must not bar a game.
        options = {name: options[name] for name in options if name not in unused}
        marks = game.marks(options)
        if first_seed is None:
            seed = catalog.new_seed()
        else:
            seed, marks = first_seed + self._games_begun, ["seed", *marks]
        is_window = self.display.description.emulator and not self.display.abilities.on_line
        field = self.choices.field_for(game, self._room_for_field, is_window=is_window)
        setup = Setup(game.name, seed, *field, options)
        return self._autosave(catalog.new_match(setup, player, tuple(marks)))

    def _autosave(self, match: AnyMatch) -> AnyMatch:
        return self.saves.autosave(match) if self.saves else match

    def _require_room(self, match: AnyMatch, *, may_wait: bool = False) -> None:
        view = _game_of(match).view(match.rules, self.display.abilities)
        try:
            require_room(match.setup.game, view.needs, self.display, may_wait=may_wait)
        except SetupError:
            match.close()
            raise

    def _enter(self, match: AnyMatch) -> None:
        """Close the current match, and make this one's scene the only scene."""
        left = self.match
        self.close()
        if left and left.save_error in self.warnings:  # At exit it would seem to mean the new game.
            self.warnings.remove(left.save_error)
            self.warnings.append(f"{left.save_error} (the earlier game of {left.setup.game})")
        self.match, self._games_begun = match, self._games_begun + 1
        self._agreed_to_leave = False
        if DAILY in match.marks:
            self.daily_date = catalog.date_of(match.setup.seed)
        game = _game_of(match)
        self._seating_at_start = game.seating(self.choices.values(game))
        self._referee = game.referee(match, self.demo, self.jobs)
        view = game.view(match.rules, self.display.abilities)
        self.scenes[:] = [game.scene(self, self._referee, view)]
        if catalog.has_earlier_rules(match):
            self._tell(f"Saved with {catalog.EARLIER_RULES}")
        elif not match.length and not self.demo:
            self._tell(self.choices.reminder(game, match.setup.options))

    def attempt(self, work: Callable[[], str | None]) -> str | None:
        """Return what `work` does, or the reason if it finds a game or a file unusable."""
        try:
            return work()
        except SetupError as error:
            return str(error)
        except StoredFileError as error:
            return self.explain(error)

    def explain(self, error: StoredFileError) -> str:
        return self.saves.explain(error) if self.saves else "That cannot be opened now"

    def try_to_start(self, game: AnyGame, options: GivenOptions) -> str | None:
        return self.leave_match(lambda: self.resume(self._new_match(game, options)))

    def leave_match(self, work: Callable[[], str | None]) -> str | None:
        """Attempt work that replaces the current match. If that has been played, ask first."""
        match = self.match
        if match is None or not match.length or self.demo or self._agreed_to_leave:
            return self.attempt(work)
        match.save()
        if match.ended or (match.over and not match.save_error) or _is_saved_unplayed(match):
            return self.attempt(work)

        def leave() -> str | None:
            self._agreed_to_leave = True
            question = self.scenes.pop()
            if refusal := self.attempt(work):
                self._agreed_to_leave = False
                self.scenes.append(question)  # which shows the refusal
            return refusal

        from .host import ask_to_leave

        ask_to_leave(self, match, leave)
        return None

    def choose_game(self, game: AnyGame) -> str | None:
        return self.leave_match(lambda: self.begin(game, from_menu=True))

    def take_over(self) -> str | None:
        """Leave a demonstration, and start the same game for the user."""
        assert self.match is not None
        self.demo, self.saves = False, self._saves_for_play
        refusal = self.attempt(partial(self.begin, _game_of(self.match)))
        if refusal:
            self.demo, self.saves = True, None
        return refusal

    def choose_daily(self) -> str | None:
        if self.demo:
            return "The computer leaves today's puzzle to you"
        match = self.match
        if match and not match.over and puzzle_of(match) == scores.daily_field(catalog.today()):
            self.close_top()
            return None
        return self.leave_match(self.begin_daily)

    def choose_save(self, path: Path) -> str | None:
        return self.leave_match(lambda: self.resume(catalog.resume(path)))

    def close_top(self) -> None:
        self.scenes.pop()
        self._agreed_to_leave = False

    def close_menus(self) -> None:
        """Go back to the first scene: the game, its scores, or else the first menu."""
        del self.scenes[1:]
        self._agreed_to_leave = False

    def show_instructions(self) -> None:
        if self.match:
            text = self._instructions_for(self.match)
            self.scenes.append(Pager(text, self.close_top, self.display))

    def show_menu(self) -> None:
        from .home import show_home

        show_home(self, self.match.setup.game if self.match else catalog.DEFAULT)

    def _score_entry(self) -> scores.ScoreEntry | None:
        from .game_over import score_entry

        return score_entry(self.match) if self.match else None

    def save_score(self) -> None:
        """Add the current match's score to the table, unless it is there already."""
        entry = self._score_entry()
        if self.match and entry and entry != self._saved_score:
            self._saved_score = entry
            self.match.warnings += scores.add(entry)

    def _retry_score(self, match: AnyMatch) -> None:
        """Save the score, even if that has failed before."""
        while failure := scores.failure_in(match.warnings):
            match.warnings.remove(failure)
            self._saved_score = None
        self.save_score()

    def finish(self) -> None:
        """Leave a game that is over: show the scores, and offer another game."""
        from ..ui.score_page import PLAY_AGAIN, ScorePage
        from .game_over import game_over_report

        match = self.match
        assert match is not None
        again = partial(self._play_again, match)
        if self._referee and self._referee.demo:
            # `take_over` may have left demo mode, if the user then backed out of the new game.
            self.demo, self.saves = True, None
            again()
            return
        _end(match)
        match.save()
        self._retry_score(match)
        actions: dict[str, Callable[[], str | None]] = {
            **dict.fromkeys(("y", "enter"), again),
            **dict.fromkeys(("n", "q"), self.quit),
            **dict.fromkeys(("o", "tab"), self.show_menu),
        }
        to_share: list[str] = []
        report = game_over_report(match, self._score_tables, self.explain, to_share)
        self.scenes[:] = [ScorePage(self.display, report, PLAY_AGAIN, actions)]
        if DAILY in match.marks:
            from .streak import fetch_lines_to_share

            fetch_lines_to_share(self, self.daily_date, to_share.extend)

    def _score_tables(self) -> "Tables":
        """The tables from which one is shown after a game. Raises StoredFileError."""
        from .rankings import tables_of

        return tables_of(scores.load())

    def _play_again(self, match: AnyMatch) -> str | None:
        game = _game_of(match)
        options = self.choices.options(game, match.setup.options)
        if (seating := game.seating(self.choices.values(game))) != self._seating_at_start:
            seated = game.seat(seating, self._player, self.demo)
            options = {name: each for name, each in {**options, **seated}.items() if each}
        return self.try_to_start(game, options)

    def quit(self) -> None:
        """End the match for good, and clear the scenes, which ends the session."""
        if self.match:
            _end(self.match)
        self.scenes.clear()

    def close(self) -> None:
        """Close the current match and save its score. Unless it has ended, it can be resumed."""
        while self.on_close:
            self.warnings += self.on_close.pop(0)()
        if self._referee:
            self._referee.close()
        if self.match:
            _close(self.match)
            self._retry_score(self.match)
            self.warnings += [w for w in self.match.warnings if w not in self.warnings]

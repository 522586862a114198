"""A visitor's session: its resume code, its menu, and the initials for its scores."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

from ..crt.draw.abilities import Abilities
from ..crt.links.host import system
from ..crt.widgets.dialogs import DialogText, Notice
from ..crt.widgets.menu import Item
from ..crt.widgets.scene import TURN_THE_PHONE, Size, fits, size_text, too_small, turning_may_help
from ..engine import savefile, scores
from ..engine.jobs import Callback
from ..engine.match import AnyMatch
from ..engine.rules import Setup
from ..engine.scores import PRACTISED, ScoreEntry
from ..games import catalog
from ..menu.daily import saved_tries
from ..menu.home import continue_items, game_items, keyboard_item, scores_item
from ..menu.host import push_menu
from ..menu.rankings import Tables, key_of
from ..menu.score_tables import show_tables
from ..ui.game_scene import GameScene
from .code_attempts import CodeAttempt
from .context import BaseVisit, StationInterface, room_for_field
from .dialogs import MOST_INITIALS, CodeField, has_mouse
from .host_options import OTHER_INITIALS
from .lobby.lobby import Lobby
from .lobby.menus import LobbyMenus
from .storage import CODE_LENGTH, CodedSaves, random_code

_NO_INITIALS = "???"
_ENTERING = "Your score is being entered."
_NO_SUCH_CODE = "There is no such code."
_CODE_WAITS = "Many wrong codes have been tried here, so yours waits its turn."


def _todays_tries(paths: list[Path]) -> list[Path]:
    return saved_tries(scores.daily_field(catalog.today()), paths)


@lru_cache(256)
def _needs(name: str, screen: Size, abilities: Abilities) -> Size:
    """The size that a new game would need, if it were begun on this screen."""
    game = catalog.find(name)
    setup = Setup(name, 0, *game.field_size(room_for_field(screen)), game.seat({}, "", False))
    needed: Size = game.view(catalog.new_match(setup).rules, abilities).needs(screen)
    return needed


class Visit(BaseVisit):
    """One person's session at a station, from the first key until they leave.

    Its games are saved under a resume code, which can be entered at any station. It is over when it
    has no scene left.
    """

    def __init__(self, lobby: Lobby, station: StationInterface) -> None:
        super().__init__(lobby.context, station)
        self._lobby, self._lobby_menus = lobby, LobbyMenus(lobby, self)
        self._set_code(self._unused_code())
        self._pending_score: ScoreEntry | None = None  # a finished game's score, not yet entered
        self._scored_game = ""  # the game whose score has been dealt with
        self.show_menu()
        self.context.visits[self.code] = self

    def _is_known(self, code: str) -> bool:
        return self.context.storage.knows(code) or self._lobby.game_of(code) is not None

    def _unused_code(self) -> str:
        while self._is_known(code := random_code()):
            pass
        return code

    def _set_code(self, code: str) -> None:
        self.code = code
        self._lost_moves = False  # whether any game that is closed could not be saved
        self.saves = self._saves = CodedSaves(
            self.context.storage, code, self.context.host_options.offers
        )

    def _release_code(self) -> None:
        try:
            self._lobby.leave_game(self)
        finally:
            del self.context.visits[self.code]

    def has_unfinished_game(self) -> bool:
        match = self.match
        if self._lobby.game_of(self.code):
            return True
        path = match.path if match and match.saved and not match.ended else None
        return bool(path and (catalog.was_played(path) or _todays_tries([path]))) or bool(
            self._unfinished()
        )

    def _unfinished(self) -> list[Path]:
        """The played games, and then any try at today's puzzle that has only been seen."""
        paths = self._saves.unfinished()
        return list(dict.fromkeys([*catalog.played(paths), *_todays_tries(paths)]))

    def save_failure(self, *, stopping: bool = False) -> str:
        """Try once more to save the game. If that fails, return what to tell the visitor."""
        failed, code = "Your game could not be saved.", self.code
        if shared_game := self._lobby.game_of(code):
            shared_game.save_matches(thorough=True)
            if shared_game.is_written and not shared_game.has_save_failed:
                return ""
            if stopping:
                return f"{failed} The code {code} may not work again."
            return f"{failed} Until the server stops, your seat is under the code {code}."
        unsaved = self._lost_moves
        if self.match and self.match.length:
            self.match.save(thorough=True)
            unsaved |= bool(self.match.save_error)
        if not unsaved:
            return ""
        if self._saves.games():
            return f"{failed} The code {code} has only what was saved earlier."
        return failed

    def show_menu(self) -> None:
        host_options = self.context.host_options
        first = continue_items(self)
        best = scores_item(lambda: show_tables(self, self.context.scoreboard.tables))
        code = Item("Enter a code", self._ask_for_code, "Go on with a game from another time", "x")
        own = [self._resume_item(path) for path in self._saves.offered(self._unfinished())]

        def rows() -> Sequence[Item]:
            lobby = map(self._asking_first, self._lobby_menus.home_rows())
            games, too_large = self._game_rows()
            return [*first, *games, *lobby, best, keyboard_item(self), code, *own, *too_large]

        push_menu(self, f"ROBOTS  Your code: {self.code}", rows, banner=host_options.banner)

    def _game_rows(self) -> tuple[list[Item], list[Item]]:
        """The rows of the games that fit the screen, and a list of the rest with their sizes."""
        screen, abilities = self.display.size, self.display.abilities
        names = {game.title: game.name for game in catalog.games()}
        fitting, rest, advice = [], [], []
        for item in game_items(self):
            name = catalog.DAILY_GAME if item.action == self.choose_daily else names.get(item.label)
            if name is None or fits(needed := _needs(name, screen, abilities), screen):
                fitting.append(item)
                continue
            explain = partial(self.show_notice, "Too small", too_small(item.label, needed, screen))
            rest.append(Item(f"{size_text(needed)} {item.label}", explain, key=item.key))
            if turning_may_help(needed, screen):
                advice = [Item(TURN_THE_PHONE)]
        heading = [Item(""), Item(f"Too large for your {size_text(screen)}:")] if rest else []
        return fitting, [*heading, *rest, *advice]

    def back_out(self) -> None:
        """Go to the menu from a game that the screen is too small for. The game or seat is kept."""
        if self.match and self.match.save_error:  # Closing it would lose moves.
            self.show_menu()
        else:
            self._lobby.leave_game(self)
            self.go_home()

    def _enter(self, match: AnyMatch) -> None:
        super()._enter(match)
        if isinstance(scene := self.scenes[0], GameScene):
            scene.draws_buttons = not has_mouse(self.display)

    def _asking_first(self, item: Item) -> Item:
        """The item of an action that closes the visitor's own game."""
        assert item.action is not None
        return item._replace(action=partial(self.leave_match, item.action))

    def _resume_item(self, path: Path) -> Item:
        name = savefile.game_named_by(path)
        about = catalog.find(name).title if name in catalog.NAMES else ""
        return Item(f"Resume {name}", partial(self.choose_save, path), about)

    def _own_tries(self, puzzle: str) -> list[Path]:
        """The saved tries under this code, whatever initials they have."""
        return saved_tries(puzzle, self._saves.games())

    def choose_save(self, path: Path) -> str | None:
        load, title = partial(catalog.resume, path), "That game cannot go on here"
        return self.leave_match(partial(self.fetch, "Your game", load, self.resume, title))

    def begin_daily(self) -> None:
        title = "The puzzle cannot be played here"
        self.fetch("Today's puzzle", self._find_daily_tries, self._enter_daily, title)

    def _score_tables(self) -> Tables:
        """The copy in memory will do, since a visitor's score is kept only if among the best."""
        return self.context.scoreboard.tables

    def _fate_of_own_games(self) -> str:
        """What taking another code does to the games of this one; "" if there are none."""
        if failure := self.save_failure():
            return f"{failure} Its unsaved moves end with this code."
        kept = f"Your game in progress is kept under the code {self.code}. Note that code."
        return kept if self.has_unfinished_game() else ""

    def _ask_for_code(self) -> None:
        if self._pending_score:  # It belongs to this code.
            self._ask_for_initials(lambda: self._go_home_and(self._ask_for_code))
            return
        text = self._fate_of_own_games() or (
            "The menu's title shows a code. With it, you can go on with your games at any "
            "terminal here, or on another day."
        )
        text += " Return alone goes back."
        content = DialogText("Enter a code", text, "The code")
        self.scenes.append(CodeField(self.display, content, CODE_LENGTH, self._try_code))

    def _go_home_and(self, then: Callable[[], None]) -> None:
        self.go_home()
        then()

    def _try_code(self, code: str) -> str | None:
        context, station, now = self.context, self.station, system.clock()
        if code in ("", self.code):
            self.close_top()
            return None
        attempts, field = context.code_attempts, self.scenes[-1]
        is_right = partial(self._is_known, code)
        attempt = CodeAttempt(is_right, station.origin or station.name, station.remote)
        if attempts.refuses(attempt, now):
            return "Too many wrong codes. Wait a minute."

        def checked(is_right: bool) -> None:
            if is_right:
                self._take_code(code)
            elif isinstance(field, CodeField):
                field.refuse(_NO_SUCH_CODE)

        if attempts.must_wait(attempt, now):
            attempts.enqueue(self, attempt, self._show_wait_notice(_CODE_WAITS, checked))
        elif attempts.check(attempt, now):
            self._take_code(code)
        else:
            return _NO_SUCH_CODE
        return None

    def _take_code(self, code: str) -> None:
        fate, unnamed = self._fate_of_own_games(), []
        if other := self.context.visits.get(code):
            self.initials = other.initials or self.initials
            other.station.end_visit(f"went on at {self.station.name}")
            unnamed = other.unasked  # They may not have reached the scoreboard yet.
        self.close()
        self._release_code()
        self._set_code(code)
        self.context.visits[code] = self
        self.go_home()
        games = {path.stem for path in self._saves.games()} - {entry.id for entry in unnamed}
        entered = (entry for table in self.context.scoreboard.tables.values() for entry in table)
        self.unasked = [*unnamed, *(e for e in entered if e.name == _NO_INITIALS and e.id in games)]

        def arrive() -> None:
            self.close_menus()
            self._name_scores(self._go_on)

        if fate:
            content = DialogText("The game that you left", fate, "Press any key")
            self.scenes.append(Notice(self.display, content, arrive))
        else:
            arrive()

    def _go_on(self) -> None:
        """Go back to this code's seat, or else to its latest unfinished game."""
        if self._lobby.game_of(self.code):
            if refusal := self._lobby_menus.restore_seat():
                self.show_notice("Your seat is held", refusal)
        elif unfinished := self._saves.offered(self._unfinished()):
            self.choose_save(unfinished[0])

    def has_score_to_name(self) -> bool:
        """Whether ending the visit now would leave a score in the table without initials."""
        entry = self._pending_score
        return bool(self.unasked or (entry and not self.initials and self._has_place(entry)))

    def _has_place(self, entry: ScoreEntry) -> bool:
        return not self.context.scoreboard.is_full and self._qualifies(entry)

    def _name_scores(self, then: Callable[[], None] = lambda: None) -> None:
        """Ask for the initials of each score that is in the table without any."""
        if not self.unasked:
            then()
            return
        entry = self.unasked[0]

        def named(initials: str) -> None:
            self.unasked.remove(entry)
            self.close_top()
            if initials:
                self._add_score(entry, self._show_wait_notice(_ENTERING, go_on))
            else:
                go_on(None)

        def go_on(_: None) -> None:
            self._name_scores(then)

        self.scenes.append(self._initials_field(entry, named))

    def _initials_field(self, entry: ScoreEntry, then: Callable[[str], None]) -> CodeField:
        def named(initials: str) -> str | None:
            if self.context.host_options.refuses(initials):
                return OTHER_INITIALS
            self.initials = initials or self.initials
            then(initials)
            return None

        title = key_of(self._with_initials(entry)).full_title
        text = f"{entry.score} is among the best at {title}."
        content = DialogText(f"A good score  Code {self.code}", text, "Initials")
        # The screens before this one ask for Return, so one press too many must not skip it.
        if_empty = "Type a letter or more. Escape goes on without."
        return CodeField(self.display, content, MOST_INITIALS, named, self.initials, if_empty)

    def save_score(self) -> None:
        """Hold a finished game's score, which is entered once the initials are known."""
        match = self.match
        if match and match.over and match.path and match.path.stem != self._scored_game:
            self._pending_score = self._score_entry()

    def _ask_for_initials(self, then: Callable[[], None]) -> None:
        self.save_score()
        entry = self._pending_score
        if entry is None or not self._has_place(entry):
            self._enter_score()
            then()
            return

        def named(_: str) -> None:
            self.scenes.clear()
            self._enter_score(self._show_wait_notice(_ENTERING, lambda _: then()), promised=True)

        self.scenes[:] = [self._initials_field(entry, named)]

    def _enter_score(
        self, then: Callback[None] = lambda _: None, *, promised: bool = False
    ) -> None:
        """Enter the pending score if it is good enough, or was when the initials were asked for."""
        entry, self._pending_score = self._pending_score, None
        self._scored_game = entry.id if entry else self._scored_game
        if entry is None or not (promised or self._qualifies(entry)):
            then(None)
        else:
            self._add_score(entry, then)

    def _add_score(self, entry: ScoreEntry, then: Callback[None]) -> None:
        """Enter a score under the present initials. If it is in the table, it keeps its place."""
        text = f"Your score of {entry.score} could not be entered. The host's log says why."

        def finished(entered: bool) -> None:
            then(None)
            if not entered:
                self._call_soon(partial(self.show_notice, "Score not saved", text))

        self.context.scoreboard.add(self._with_initials(entry), finished)

    def _qualifies(self, entry: ScoreEntry) -> bool:
        return self.context.scoreboard.qualifies(self._with_initials(entry))

    def _with_initials(self, entry: ScoreEntry) -> ScoreEntry:
        """A daily score is also marked if this visit or these initials have seen its puzzle before.

        Earlier tries under the same code are not looked for: they marked the game when it began.
        """
        if scores.is_daily(entry.field) and PRACTISED not in entry.marks:
            tables, day = self.context.scoreboard.tables, key_of(entry).day
            best = [other for key in tables if key.day == day for other in tables[key]]
            games = {other.id for other in best if other.name == self.initials}
            games |= {game for game, puzzle in self._puzzles_seen.items() if puzzle == entry.field}
            if games - {entry.id}:
                entry = entry._replace(marks=(*entry.marks, PRACTISED))
        return entry._replace(name=self.initials or _NO_INITIALS)

    def finish(self) -> None:
        self._ask_for_initials(super().finish)

    def quit(self) -> None:
        super().quit()
        self._ask_for_initials(self.go_home)

    def end_if_too_long(self) -> None:
        match, most = self.match, self.context.limits.moves_per_game
        if match and match.length >= most and not match.ended:
            self.quit()
            self.show_notice("That is the limit", f"A game here ends after {most} moves.")

    def close(self) -> None:
        match = self.match
        super().close()
        self.match = self._referee = None
        if (entry := self._pending_score) and not self.initials and self._has_place(entry):
            # It is entered at once, since the visitor may be gone before they answer.
            self.unasked.append(entry)
            self._call_soon(self._name_scores)
        self._enter_score()
        if match:
            self.note_seen(match)
            self._lost_moves |= bool(match.length and match.save_error)
            if match.path and match.saved:
                self._saves.sync_later(match.path)
        for warning in self.warnings:
            self.context.log(self.station.name, warning)
        self.warnings.clear()

    def leave(self) -> None:
        """End the visit. An unfinished game is kept."""
        self.scenes.clear()
        self.context.code_attempts.withdraw(self)
        try:
            self._discard(self._undelivered)
            self.close()
        finally:
            self._release_code()

"""One person's time at a station: a session with a code, initials, and a menu of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..crt.links.host import system
from ..engine import savefile, scores
from ..engine.jobs import reraise
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError
from ..engine.scores import ScoreEntry
from ..engine.workers import WorkerError
from ..games import catalog
from ..menu.daily import saved_tries
from ..menu.home import game_items, scores_item, show_tables
from ..menu.session import Preferences, Session
from ..ui.menu import Item, Menu
from ..ui.scene import Size
from .context import Place, ServerContext
from .practice import Practice
from .prompts import MOST_INITIALS, DialogText, Notice, TextField
from .storage import CODE_LENGTH, CodedSaves

_USUAL_SCREEN = (24, 80)
_STRANGER, _NO_INITIALS = "Guest", "???"


def room_for_field(screen: Size) -> Size:
    """No larger than most terminals, so that scores compare and a game can change stations."""
    return min(screen[0], _USUAL_SCREEN[0]), min(screen[1], _USUAL_SCREEN[1])


class Visit(Session):
    """It is over when it has no scene left."""

    def __init__(self, context: ServerContext, place: Place) -> None:
        self.context, self.place = context, place
        self.initials = ""
        self.practice = Practice()
        jobs = context.new_job_runner(self._fail)
        preferences = Preferences({}, lambda: self.initials or _STRANGER)
        super().__init__(place.endpoint, preferences, None, jobs)
        self._take_code(context.storage.new_code())
        self._unnamed: ScoreEntry | None = None  # a finished game's score, not yet entered
        self._scored = ""  # the game whose score has been dealt with
        self._fetched: AnyMatch | None = None  # from the disk, and not yet on the screen
        self.show_menu()
        context.visits[self.code] = self

    @property
    def session(self) -> Session:
        return self

    @property
    def _room_for_field(self) -> Size:
        return room_for_field(self._screen)

    def _fail(self, error: WorkerError) -> None:
        if self.context.visits.get(self.code) is self:
            self.place.later(partial(reraise, error))

    def _take_code(self, code: str) -> None:
        self.code = code
        self.saves = self._saves = CodedSaves(self.context.storage, code)

    def _give_up_code(self) -> None:
        try:
            for told in self.context.on_leaving:
                told(self)
        finally:
            del self.context.visits[self.code]

    def has_unfinished_game(self) -> bool:
        match = self.match
        if self.context.storage.has_seat(self.code):
            return True
        return bool(match and match.saved and not match.ended) or bool(self._saves.unfinished())

    def show_menu(self) -> None:
        games, unfinished = game_items(self), self._saves.unfinished()
        best = scores_item(lambda: show_tables(self, self.context.scoreboard.tables))
        code = Item("Enter a code", self._ask_for_code, "Go on with a game from another time", "x")
        own = [self._resume_item(path) for path in unfinished]

        def rows() -> Sequence[Item]:
            more = [row for give in self.context.menu_rows for row in give(self)]
            return [*games, *more, best, code, *own]

        title = f"ROBOTS  Your code: {self.code}"
        self.scenes.append(Menu(self.display, title, rows, self.close_top))

    def go_home(self) -> None:
        """Put any game away, and show the menu alone."""
        self.close()
        self.scenes.clear()
        self.show_menu()

    def _resume_item(self, path: Path) -> Item:
        name = savefile.game_named_by(path)
        about = catalog.find(name).title if name in catalog.NAMES else ""
        return Item(f"Resume {name}", partial(self.choose_save, path), about)

    def _own_tries(self, puzzle: str) -> list[Path]:
        """A visitor is known by the code, whatever initials were given."""
        return saved_tries(puzzle, self._saves.games())

    def choose_save(self, path: Path) -> None:
        """A long game takes a while to play through, so that is done outside the loop."""
        words = DialogText("One moment", "Your game is being fetched.", "")
        self.scenes.append(waiting := Notice(self.display, words, lambda: None))

        def fetch() -> AnyMatch | None:
            try:
                return catalog.resume(path)
            except StoredFileError as error:
                self.context.loop.post(partial(self.context.log, self.place.name, str(error)))
                return None

        def fetched(match: AnyMatch | None) -> None:
            if waiting in self.scenes:
                self._fetched = match
                self.place.later(self._take_up)
            elif match:
                match.close()

        self.context.disk.submit(fetch, fetched)

    def _take_up(self) -> None:
        match, self._fetched = self._fetched, None
        self.close_top()
        refusal = self._attempt(partial(self.resume, match)) if match else "It cannot be opened"
        if refusal:
            self.tell("That game cannot go on here", refusal)

    def tell(self, title: str, text: str) -> None:
        words = DialogText(title, text, "Press any key")
        self.scenes.append(Notice(self.display, words, self.close_top))

    def _ask_for_code(self) -> None:
        text = (
            "The menu's title shows a code. With it, you can go on with your games at any "
            "terminal here, or on another day. Return alone goes back."
        )
        words = DialogText("Enter a code", text, "The code")
        self.scenes.append(TextField(self.display, words, CODE_LENGTH, self._try_code))

    def _try_code(self, code: str) -> str | None:
        context, place, now = self.context, self.place, system.clock()
        if code in ("", self.code):
            self.close_top()
            return None
        if not context.guesses.allows(place.origin, now, remote=place.remote):
            return "Too many wrong codes. Wait a minute."
        if not context.storage.knows(code):
            context.guesses.count_wrong(place.origin, now, remote=place.remote)
            return "There is no such code."
        if other := context.visits.get(code):
            self.initials = other.initials or self.initials
            other.place.end_visit(f"went on at {place.name}")
        self.close()
        self._give_up_code()
        self._take_code(code)
        context.visits[code] = self
        self.go_home()
        if any(take_up(self) for take_up in self.context.on_code):
            return None
        for path in self._saves.unfinished()[:1]:
            self.choose_save(path)
        return None

    def save_score(self) -> None:
        """A visitor's score waits for the game's end and for initials."""
        match = self.match
        if match and match.over and match.path and match.path.stem != self._scored:
            self._unnamed = self._score_entry()

    def _name_score(self, then: Callable[[], None]) -> None:
        self.save_score()
        entry = self._unnamed
        if entry is None or not self.context.scoreboard.is_good(entry):
            self._enter_score()
            then()
            return

        def named(initials: str) -> None:
            self.initials = initials or self.initials
            words = DialogText("One moment", "Your score is being entered.", "")
            self.scenes[:] = [waiting := Notice(self.display, words, lambda: None)]
            self._enter_score(lambda: self.place.later(then) if waiting in self.scenes else None)

        title = catalog.find(entry.game).title
        words = DialogText(
            "A good score", f"{entry.score} is among the best at {title}.", "Initials"
        )
        # The screens before this ask for Return, and one too many must not cost the name.
        if_empty = "Type a letter or more. Escape goes on without."
        self.scenes[:] = [
            TextField(self.display, words, MOST_INITIALS, named, self.initials, if_empty)
        ]

    def _enter_score(self, then: Callable[[], None] = lambda: None) -> None:
        entry, self._unnamed = self._unnamed, None
        self._scored = entry.id if entry else self._scored
        if entry and self.context.scoreboard.is_good(entry):
            self.context.scoreboard.add(self._signed(entry), then)
        else:
            then()

    def _signed(self, entry: ScoreEntry) -> ScoreEntry:
        if scores.is_daily(entry.field):
            table = self.context.scoreboard.tables.get((entry.game, entry.field), [])
            namesakes = [other for other in table if other.name == self.initials]
            entry = self.practice.marked(entry, self._saves.games(), namesakes)
        return entry._replace(name=self.initials or _NO_INITIALS)

    def finish(self) -> None:
        self._name_score(super().finish)

    def quit(self) -> None:
        super().quit()
        self._name_score(self.go_home)

    def end_if_too_long(self) -> None:
        match, most = self.match, self.context.limits.moves_per_game
        if match and match.length >= most and not match.ended:
            self.quit()
            self.tell("That is the limit", f"A game here ends after {most} moves.")

    def close(self) -> None:
        match = self.match
        super().close()
        self.match = self._referee = None
        self._enter_score()
        if match:
            self.practice.see(match)
        if match and match.path and match.saved:
            self._saves.put_away(match.path)
        for warning in self.warnings:
            self.context.log(self.place.name, warning)
        self.warnings.clear()

    def leave(self) -> None:
        """The visit is over, for whatever reason. An unfinished game is kept."""
        self.scenes.clear()
        try:
            if self._fetched:
                self._fetched.close()
            self.close()
        finally:
            self._give_up_code()

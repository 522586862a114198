"""The state and the services that all stations of one server share."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Protocol

from ..crt.endpoint import Endpoint
from ..crt.widgets.dialogs import DialogText, Notice
from ..crt.widgets.scene import Scene, Size, fits, too_small
from ..engine.jobs import Callback, JobRunner, Result
from ..engine.match import AnyMatch, Match
from ..engine.savefile import StoredFileError
from ..engine.scores import ScoreEntry
from ..engine.workers import ProcessJobRunner, ThreadJobRunner, WorkerError, WorkerQueue, reraise
from ..menu.daily import puzzle_of
from ..menu.session import Preferences, Session
from ..ui.score_page import ScoreScene
from .code_attempts import CodeAttemptLimiter
from .demos import DemoCache
from .host_options import HostOptions
from .limits import SEARCH_LIMITS, Limits
from .loop import Loop
from .scoreboard import Scoreboard
from .storage import Storage, hide_codes_in_paths
from .terminals import ControlsCache
from .watched_file import Content, FilePoller, WatchedFile

_DISK_CLOSE_SECONDS = 20
_DEFAULT_NAME = "Guest"
_USUAL_SCREEN = (24, 80)


def room_for_field(screen: Size) -> Size:
    """The screen size, limited to 24x80 so that scores compare and games fit other stations."""
    return min(screen[0], _USUAL_SCREEN[0]), min(screen[1], _USUAL_SCREEN[1])


class StationInterface(Protocol):
    """The part of a `Station` that visits and the lobby use, declared here to avoid a cycle."""

    name: str
    origin: str  # its line or network address, by which limits are counted; "" if not known
    remote: bool  # a caller, not a saved line
    endpoint: Endpoint

    @property
    def scene(self) -> Scene: ...

    @property
    def is_up_to_date(self) -> bool:
        """Whether all that it should show has been sent, and has had time to arrive."""

    def refresh(self) -> None:
        """Have the scene drawn again, because what it shows has changed."""

    def call_soon(self, action: Callable[[], None]) -> None:
        """Call `action` in the station's next turn and then draw, unless the visit ends first."""

    def end_visit(self, why: str) -> None: ...


class BaseVisit(Session):
    """A session at a station, which shows notices and leaves slow reading to the disk's thread.

    The lobby needs no more of a visit than this. `Visit` adds the menu, the codes and the scores.
    """

    code: str

    def __init__(self, context: "ServerContext", station: StationInterface) -> None:
        self.context, self.station = context, station
        self.allows_hints = context.host_options.allows_hints
        self._initials = ""
        # The puzzle of each daily game that was played or watched, under any code, by score id.
        self._puzzles_seen: dict[str, str] = {}
        self.unasked: list[ScoreEntry] = []  # scores that went in before initials were asked for
        self._undelivered: object = None  # a job's result that awaits the station's turn
        preferences = Preferences({}, lambda: self.initials or _DEFAULT_NAME, offer_size=False)
        super().__init__(station.endpoint, preferences, None, context.new_job_runner(self._fail))
        self.choices.games = context.host_options.games

    @property
    def initials(self) -> str:
        """Those last given, or "" if the host has refused them since."""
        return "" if self.context.host_options.refuses(self._initials) else self._initials

    @initials.setter
    def initials(self, initials: str) -> None:
        self._initials = initials

    @property
    def _room_for_field(self) -> Size:
        return room_for_field(self.station.endpoint.size)

    def _call_soon(self, action: Callable[[], None]) -> None:
        if self.context.visits.get(self.code) is self:  # The station may have another visitor.
            self.station.call_soon(action)

    def _fail(self, error: WorkerError) -> None:
        """Raise a worker's error in the station's turn, which logs it and ends the visit."""
        self._call_soon(partial(reraise, error))

    def note_seen(self, match: AnyMatch) -> None:
        if match.path and (puzzle := puzzle_of(match)):
            self._puzzles_seen[match.path.stem] = puzzle

    def go_home(self) -> None:
        """Close any game, which can be resumed, and show only the main menu."""
        self.close()
        self.scenes.clear()
        self.show_menu()

    def push_if_fits(self, scene: Scene) -> str | None:
        screen = self.station.endpoint.size
        if not fits(needed := scene.needs(screen), screen):
            return too_small("that game", needed, screen)
        self.scenes.append(scene)
        return None

    def show_notice(self, title: str, text: str) -> None:
        content = DialogText(title, text, "Press any key")
        self.scenes.append(Notice(self.display, content, self.close_top))

    def _show_wait_notice(self, text: str, then: Callback[Result]) -> Callback[Result]:
        """Show "One moment" while a background job runs, and return the callback for that job.

        The callback removes the notice and passes the job's result to `then`, in the station's
        turn. If the visit has ended meanwhile, it discards the result instead.
        """
        notice = Notice(self.display, DialogText("One moment", text, ""), lambda: None)
        self.scenes.append(notice)

        def deliver(result: Result) -> None:
            self._undelivered = None
            self.scenes.remove(notice)
            then(result)

        def receive(result: Result) -> None:
            if notice in self.scenes:
                self._undelivered = result
                self.station.call_soon(partial(deliver, result))
            else:
                self._discard(result)

        return receive

    def _discard(self, result: object) -> None:
        if isinstance(result, Match):  # Its save is locked.
            result.close()

    def fetch(
        self, what: str, load: Callable[[], Result], use: Callable[[Result], str | None], title: str
    ) -> None:
        """Call `load` in the disk's thread, since reading saves can be slow, and `use` the result.

        If either fails, the reason is shown under `title`.
        """

        def try_to_load() -> Result | None:
            try:
                return load()
            except StoredFileError as error:
                self.context.log(self.station.name, str(error))
                return None

        def loaded(result: Result | None) -> None:
            if result is None:
                self.show_notice(title, "It cannot be opened")
            elif refusal := self.attempt(partial(use, result)):
                self.show_notice(title, refusal)

        then = self._show_wait_notice(f"{what} is being fetched.", loaded)
        self.context.disk.submit(try_to_load, then)


class ServerContext:
    """The loop, limits, visits, workers and storage that all stations share."""

    def __init__(
        self, limits: Limits, log: Callable[[str, str], None], host_options: HostOptions
    ) -> None:
        """`log` takes the name of a station or task, and a message. Any thread may call it."""
        self.limits, self._log, self.host_options = limits, log, host_options
        self.loop = Loop(self.log)
        self.visits: dict[str, BaseVisit] = {}  # by code
        self.attracting: set[StationInterface] = set()
        self.disk = ThreadJobRunner(self.loop.post)
        self._quick, self._slow = WorkerQueue(self.loop.post), WorkerQueue(self.loop.post)
        self.controls_cache = ControlsCache()
        self.storage = Storage(limits, self.disk, self.visits)
        report = partial(self.log, Scoreboard.name)
        self.scoreboard = Scoreboard(
            limits.scores, self.disk, report, self._redraw_scores, host_options.offers
        )
        self.follow(Scoreboard.name, self.scoreboard.file, self.scoreboard.adopt)
        if host_options.banner_file:
            self.follow("banner", host_options.banner_file, self._redraw_banner)
        if host_options.initials_file:
            self.follow("initials", host_options.initials_file, self._log_initials)
        self.code_attempts = CodeAttemptLimiter(limits)
        self.loop.add(self.code_attempts)
        self.demos = DemoCache(self.new_job_runner, partial(self.log, "attract mode"))

    def log(self, subject: str, message: str) -> None:
        """Whoever reads a code can take over its games, so none may reach the log."""
        self._log(subject, hide_codes_in_paths(message))

    def follow(
        self, name: str, file: WatchedFile[Content], on_change: Callable[[Content], None]
    ) -> None:
        """Read the file again after each edit. A bad edit is logged under `name`, and ignored."""
        self.loop.add(FilePoller(file, self.disk, partial(self.log, name), on_change))

    def _stations(self) -> list[StationInterface]:
        return [*self.attracting, *(visit.station for visit in self.visits.values())]

    def _log_initials(self, refused: set[str]) -> None:
        self.log("initials", f"read again; {len(refused)} refused")

    def _redraw_banner(self, _: list[str]) -> None:
        self.log("banner", "read again")
        for station in self._stations():
            station.refresh()

    def _redraw_scores(self) -> None:
        for station in self._stations():
            if isinstance(station.scene, ScoreScene):
                station.refresh()

    def wait_for_disk(self) -> None:
        """Block until the disk's thread has done its queued work. It is only for shutting down."""
        done = threading.Event()
        self.disk.submit(done.set)
        done.wait(_DISK_CLOSE_SECONDS)

    def new_job_runner(self, on_error: Callable[[WorkerError], None]) -> JobRunner:
        """A share of the workers for a visit, a shared game or attract mode. They take turns."""
        return ProcessJobRunner(self._quick, self._slow, SEARCH_LIMITS, on_error)

    def close(self) -> None:
        self._quick.close()
        self._slow.close()
        self.disk.close(_DISK_CLOSE_SECONDS)

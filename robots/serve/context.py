"""The state and the services that all stations of one server share."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Protocol

from ..crt.endpoint import Endpoint
from ..crt.widgets.scene import Scene, Size
from ..engine.jobs import Callback, JobRunner, Result
from ..engine.scores import Ranked
from ..engine.workers import ProcessJobRunner, ThreadJobRunner, WorkerError, WorkerQueue
from ..menu.score_tables import ScoreScene, best_of
from ..menu.session import DailyTries, Session
from .code_attempts import CodeAttemptLimiter
from .demos import DemoCache
from .host_options import HostOptions
from .limits import SEARCH_LIMITS, Limits
from .loop import Loop
from .scoreboard import DailyAttempts, Scoreboard
from .storage import Storage, hide_codes_in_paths
from .terminals import ControlsCache
from .watched_file import Content, FilePoller, WatchedFile

_DISK_CLOSE_SECONDS = 20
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


class BaseVisit(Session, ABC):
    """The part of a `Visit` that the context and the lobby use, declared here to avoid a cycle."""

    context: "ServerContext"
    code: str
    station: StationInterface
    daily_attempts: DailyAttempts

    _initials = ""

    @property
    def initials(self) -> str:
        """Those last given, or "" if the host has refused them since."""
        return "" if self.context.host_options.refuses(self._initials) else self._initials

    @initials.setter
    def initials(self, initials: str) -> None:
        self._initials = initials

    @abstractmethod
    def go_home(self) -> None:
        """Close any game, which can be resumed, and show only the main menu."""

    @abstractmethod
    def show_notice(self, title: str, text: str) -> None:
        """Show a message until a key is pressed."""

    @abstractmethod
    def show_wait_notice(
        self, text: str, then: Callback[Result], discard: Callback[Result] | None = None
    ) -> Callback[Result]:
        """Show "One moment" while a background job runs, and return the callback for that job.

        The callback removes the notice and passes the job's result to `then`, in the station's
        turn. If the visit has ended meanwhile, it passes the result to `discard` instead.
        """

    def begin_daily(self) -> None:
        """Looking for earlier tries reads the saves, so it is done in the disk's thread."""

        def enter(tries: DailyTries) -> None:
            if refusal := self.attempt(partial(self._enter_daily, tries)):
                self.show_notice("The puzzle cannot be played here", refusal)

        then = self.show_wait_notice("Today's puzzle is being fetched.", enter)
        self.context.disk.submit(self._find_daily_tries, then)

    def _ranking(self, game: str, field: str, own_id: str) -> Callable[[], list[Ranked]]:
        """The copy in memory will do, since a visitor's score is kept only if among the best."""
        return partial(best_of, self.context.scoreboard.tables, game, field)


class ServerContext:
    """The loop, limits, visits, workers and storage that all stations share."""

    def __init__(
        self, limits: Limits, log: Callable[[str, str], None], host_options: HostOptions
    ) -> None:
        """`log` takes the name of a station or task, and a message about it."""
        self.limits, self._log, self.host_options = limits, log, host_options
        self._unlogged: deque[tuple[str, str]] = deque()  # from other threads
        self.loop = Loop(self.log)
        self.visits: dict[str, BaseVisit] = {}  # by code
        self.attracting: set[StationInterface] = set()
        self.disk = ThreadJobRunner(self.loop.post)
        self._quick, self._slow = WorkerQueue(self.loop.post), WorkerQueue(self.loop.post)
        self.controls_cache = ControlsCache()
        self.storage = Storage(limits, self.disk, self.visits)
        report = partial(self.post_log, Scoreboard.name)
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
        self.loop.add(FilePoller(name, file, self.disk, self.log, on_change))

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

    def post_log(self, subject: str, message: str) -> None:
        """Log a message from any thread."""
        self._unlogged.append((subject, message))
        self.loop.post(self._flush_log)

    def _flush_log(self) -> None:
        while self._unlogged:
            self.log(*self._unlogged.popleft())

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
        self._flush_log()  # The loop runs nothing more.

"""All that the stations of one server share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from ..crt.endpoint import Endpoint
from ..engine.jobs import JobRunner, ThreadJobRunner
from ..engine.workers import ProcessJobRunner, WorkerError, WorkerQueue
from ..menu.session import Session
from ..ui.menu import Item
from ..ui.scene import Scene
from .controls_cache import ControlsCache
from .demos import Demos
from .limits import SEARCH_LIMITS, Limits
from .loop import Loop, Task
from .practice import Practice
from .scoreboard import Scoreboard
from .storage import Guesses, Storage

_TIDY_SECONDS = 60
_LAST_ERRANDS_SECONDS = 20


class Place(Protocol):
    """A station, as the rest of the server may use it."""

    name: str
    origin: str  # the line or the address, for limits
    remote: bool
    endpoint: Endpoint

    @property
    def scene(self) -> Scene: ...

    @property
    def is_up_to_date(self) -> bool:
        """Whether all that it should show has been sent, and has had time to arrive."""

    def refresh(self) -> None:
        """What its scene shows has changed."""

    def later(self, action: Callable[[], None]) -> None:
        """Do this in the station's own turn, unless the visit ends first, and then draw."""

    def end_visit(self, why: str) -> None: ...


class Guest(Protocol):
    """A visit, as the rest of the server may use it."""

    code: str
    initials: str
    place: Place
    practice: Practice

    @property
    def session(self) -> Session: ...

    def go_home(self) -> None: ...
    def tell(self, title: str, text: str) -> None: ...


class ServerContext(Task):
    def __init__(self, limits: Limits, log: Callable[[str, str], None]) -> None:
        """`log` takes who it is about, and the news."""
        self.limits, self.log = limits, log
        self.loop = Loop(log)
        self.loop.add(self)
        self.visits: dict[str, Guest] = {}  # by code
        self.attracting: set[Place] = set()
        # Each gives more rows for a visitor's menu, whenever that is drawn.
        self.menu_rows: list[Callable[[Guest], Sequence[Item]]] = []
        # Each is told when a visit ends, or gives its code up for another.
        self.on_leaving: list[Callable[[Guest], None]] = []
        # Each may take up what a code that was just entered left off, and says whether it did.
        self.on_code: list[Callable[[Guest], bool]] = []
        self.disk = ThreadJobRunner(self.loop.post)
        self._quick, self._slow = WorkerQueue(self.loop.post), WorkerQueue(self.loop.post)
        self.controls_cache = ControlsCache()
        self.storage = Storage(limits, self.disk, self.visits)
        self.guesses = Guesses(limits)
        self.scoreboard = Scoreboard(limits.scores, self.disk, partial(log, "scores"))
        self.demos = Demos(self.new_job_runner, partial(log, "attract mode"))

    def new_job_runner(self, on_error: Callable[[WorkerError], None]) -> JobRunner:
        """A share of the workers for a visit, a shared game or attract mode. They take turns."""
        return ProcessJobRunner(self._quick, self._slow, SEARCH_LIMITS, on_error)

    def turn(self, now: float, readable: bool) -> None:
        self.due = now + _TIDY_SECONDS
        self.storage.sweep()
        self.scoreboard.refresh()

    def close(self) -> None:
        self._quick.close()
        self._slow.close()
        self.disk.close(_LAST_ERRANDS_SECONDS)

"""A chase game's clock, its runs and waits, fair dealing, and the bot in the player's seat."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ...engine.jobs import LOCAL_RUNNER, Job, JobRunner
from ...engine.match import UNDO, Match
from ...engine.referee import Referee
from ...engine.rules import Mover, Refused
from .board import DIRECTIONS
from .rules import PLAYER, ChaseRules, ChaseState

if TYPE_CHECKING:
    from .autoplay import Autopilot
    from .bot import Advice, ChaseBot, Verdict

_RUN_SECONDS = 0.03
_DEMO_MOVE_SECONDS = 0.25
_DEMO_PAUSE_SECONDS = 2.0
# These two limit computation, so they are measured in real time, not on the match's clock.
_DEMO_THINKING_SECONDS = 0.2
_DEALING_SECONDS = 0.2


class ChaseReferee(Referee[ChaseRules, ChaseState]):
    """The referee of a chase game, which makes the moves that follow without a key press."""

    def __init__(
        self, match: Match[ChaseRules, ChaseState], demo: bool, jobs: JobRunner = LOCAL_RUNNER
    ) -> None:
        super().__init__(match, demo, jobs)
        self.paused = self.rules.variant.real_time and not self.state.fresh
        self.dealing = False  # still looking for a fair deal
        self.deals_tried = 0
        self._accepted_deal: ChaseState | None = None  # taken by the player, fair or not
        self._run: list[str] = []
        self._job: Job[Verdict] | None = None  # the bot's work in the background
        self._asked: object = None  # the question of that job, and the state that it is about
        self._apply_options()

    @cached_property
    def bot(self) -> "ChaseBot":
        """One bot judges deals and gives hints, so hints follow the win that made a deal fair."""
        from .bot import ChaseBot

        return ChaseBot(self.rules.physics)

    @cached_property
    def _pilot(self) -> "Autopilot":
        from .autoplay import Autopilot

        return Autopilot(self.rules)

    def advice(self) -> "Advice | None":
        """A hint for the present position, or None while the bot is still working on it."""
        from .bot import hint

        return self._ask(hint)

    def _ask(self, question: "Callable[[ChaseBot, ChaseState], Verdict]") -> "Advice | None":
        if self._job is None or self._asked != (question, self.state):
            self.close()
            self._asked = question, self.state
            self._job = self._jobs.submit(partial(question, self.bot, self.state))
        if (verdict := self._job.result) is None:
            return None
        self._job = None
        self.bot, advice = verdict
        return advice

    def close(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def play(self, seat: Mover, move: str) -> None:
        if self.dealing:
            raise Refused("Not now")
        if move == "wait" and self.rules.must_stop_waiting(self.state):
            raise Refused("No wait: robot next to you")
        if move == "sonic" and self.state.sonic_charges and not self.rules.in_reach(self.state):
            raise Refused("No robot in reach")  # The rules allow it, so that old saves replay.
        if seat == PLAYER and move in DIRECTIONS:
            self.paused = False
        super().play(seat, move)
        if move == UNDO:
            self.paused = self.rules.variant.real_time
        self._apply_options()

    def run(self, direction: str, times: int) -> None:
        """Have the player step that many times, or for as long as it is safe."""
        self._run = [direction] * times
        self._run_one()
        self._apply_options()

    def stop_dealing(self) -> None:
        """Take the deal as it is, fair or not."""
        self.dealing, self._accepted_deal = False, self.state

    def hurry(self) -> None:
        """Finish any run or wait at once."""
        if self._is_running():
            self._finish_running()
            self._apply_options()

    def _period(self) -> float | None:
        state = self.state
        if self.dealing or self._is_running():
            return _RUN_SECONDS
        under_way = state.phase == "playing" and not state.fresh
        if self.demo:
            return _DEMO_MOVE_SECONDS if under_way else _DEMO_PAUSE_SECONDS
        ticking = self.rules.variant.real_time and under_way and not self.paused
        return self.rules.options.tick if ticking else None

    def _step(self) -> None:
        if self._is_running():
            self._run_one()
        elif self.demo and self.match.over:
            self.wants_next_game = True
        elif self.demo and not self.dealing:
            self._make(self._pilot.choose(self.state, _DEMO_THINKING_SECONDS))
        elif not self.dealing:
            self._make("tick")
        self._apply_options()

    def _make(self, move: str) -> bool:
        """Make a move for the player or for the match, whichever it belongs to, if it can be."""
        (mover,) = self.rules.movers(self.state, move)
        try:
            self.match.play_as(mover, move)
        except Refused:
            return False
        return True

    def _is_running(self) -> bool:
        running = self.state.phase == "playing" and bool(self.state.waiting or self._run)
        return running and not self.match.ended

    def _run_one(self) -> None:
        if self.state.waiting:
            self._make("stop" if self.rules.must_stop_waiting(self.state) else "wait")
        elif self.rules.physics.turn(self.state.position, self._run[-1]):
            self._make(self._run.pop())
        else:
            self._run.clear()

    def _finish_running(self) -> None:
        while self._is_running():
            self._run_one()
        self._run.clear()

    def _apply_options(self) -> None:
        """After a move, skip animation, teleport and deal fairly, as the options ask."""
        options = self.rules.options
        if options.jump or self.state.phase != "playing":
            self._finish_running()
        if options.auto_teleport and self.match.last_move != UNDO:
            while self.state.phase == "playing" and not self.state.waiting:
                if not self.rules.is_trapped(self.state) or not self._make(self._best_teleport()):
                    break
                self._run.clear()
        just_dealt = self.match.last_move in ("", "next", "redeal")
        if options.fair and just_dealt and self.state is not self._accepted_deal:
            self._deal_fairly()

    def _best_teleport(self) -> str:
        if self.state.safe_teleports and self.rules.physics.safe_cells(self.state.position):
            return "safe"
        return "teleport"

    def _deal_fairly(self) -> None:
        """Deal until the bot can win, but stop now and then so that keys are handled."""
        from .bot import judge_deal

        pause_at = time.monotonic() + _DEALING_SECONDS
        if not self.dealing:
            self.deals_tried = 0
        self.dealing = True
        while (verdict := self._ask(judge_deal)) and not verdict.wins:
            self.deals_tried += 1
            self._make("redeal")
            if time.monotonic() > pause_at:
                return
        self.dealing = verdict is None

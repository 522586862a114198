"""Playing a chase game: keys become moves, runs and waits."""

import time
from functools import cached_property
from typing import TYPE_CHECKING

from ...crt import Click, Frame
from ...crt.input.keys import Key
from ...games.chase.field import DIRECTIONS
from ...games.chase.rules import Chase, State
from ...records.match import HINT, UNDO, Match
from ..game_scene import GameScene, Host
from .keys import describe, key_map
from .view import ChaseView

if TYPE_CHECKING:
    from ...bots.autoplay import Autopilot
    from ...bots.chaser import Chaser

_RUN_SECONDS = 0.03
_DEMO_MOVE_SECONDS = 0.25
_DEMO_PAUSE_SECONDS = 2.0
_LONGEST_RUN = 999
_DEALING_SECONDS = 0.2


class ChaseScene(GameScene):
    view: ChaseView

    def __init__(self, host: Host, match: Match, rules: Chase) -> None:
        super().__init__(host, match)
        self.view = ChaseView(match.setup.game, rules)
        self.mouse = self.view.has_panel
        self._rules = rules
        self._options = match.setup.options
        self._keys = key_map(match.setup.game)
        self._vi_keys = match.setup.game == "bsd"
        self._count = ""  # bsd's repeat count so far, or "x" before a run
        self._run: list[str] = []
        self._paused = rules.variant.real_time and not self._state.fresh
        self._dealing = False
        self._follow_up()

    @property
    def _state(self) -> State:
        state: State = self.match.state
        return state

    @cached_property
    def _bot(self) -> "Chaser":
        from ...bots.chaser import Chaser

        return Chaser(self._rules.physics)

    @cached_property
    def _pilot(self) -> "Autopilot":
        from ...bots.autoplay import Autopilot

        return Autopilot(self._rules)

    def draw(self, frame: Frame) -> None:
        if self._dealing:
            frame.put(frame.rows - 1, 0, self.prompt() or "Looking for a fair deal")
        else:
            super().draw(frame)

    def prompt(self) -> str:
        usual = "Paused: a move goes on" if self._paused else ""
        return super().prompt() or ("Demonstration; q leaves" if self.host.demo else usual)

    def running_period(self) -> float | None:
        state = self._state
        if self._dealing or self._is_running():
            return _RUN_SECONDS
        if self.host.demo:
            playing = state.phase == "playing" and not state.fresh
            return _DEMO_MOVE_SECONDS if playing else _DEMO_PAUSE_SECONDS
        if self._rules.variant.real_time and state.phase == "playing":
            return None if state.fresh or self._paused else float(self._options.get("tick", 1))
        return None

    def tick(self) -> None:
        if self._is_running():
            self._run_one()
        elif self.host.demo and self.match.over:
            self.host.finish()
        elif not self._dealing:
            self.play(self._pilot.choose(self._state, seconds=0.2) if self.host.demo else "tick")
        self._follow_up()

    def _is_running(self) -> bool:
        return self._state.phase == "playing" and bool(self._state.waiting or self._run)

    def _run_one(self) -> None:
        if self._state.waiting:
            self.play("wait")
        elif self._rules.physics.turn(self._state.position, self._run[-1]):
            self.play(self._run.pop())
        else:
            self._run.clear()

    def _finish_running(self) -> None:
        while self._is_running():
            self._run_one()
        self._run.clear()

    def _follow_up(self) -> None:
        """Do what the options ask for after a move."""
        if self._options.get("jump") or self._state.phase != "playing":
            self._finish_running()
        if self._options.get("auto_teleport") and self.match.last_move != UNDO:
            while self._state.phase == "playing" and not self._state.waiting:
                if not self._rules.is_trapped(self._state) or not self.play(self._best_teleport()):
                    break
                self._run.clear()
        if self._options.get("fair") and self.match.last_move in ("", "next", "redeal"):
            self._deal_fairly()

    def _best_teleport(self) -> str:
        state = self._state
        if state.safe_teleports and self._rules.physics.safe_cells(state.position):
            return "safe"
        return "teleport"

    def _deal_fairly(self) -> None:
        """Deal until the bot can win, but stop now and then so that keys are heard."""
        pause_at = time.monotonic() + _DEALING_SECONDS
        while not self._bot.holds_a_win(self._state):
            self.play("redeal")
            if time.monotonic() > pause_at:
                self._dealing = True
                return
        self._dealing = False

    def play_key(self, key: Key) -> None:
        # A key typed during a run is meant for the position after it.
        if self._is_running():
            self._finish_running()
            self._follow_up()
        if self._dealing:
            return
        if isinstance(key, Click):
            if move := self.view.move_at(key, self._state):
                self._move(move)
        else:
            self._command(key)
        self._follow_up()

    def _command(self, key: str) -> None:
        count, self._count = self._count, ""
        command, state = key.lower(), self._state
        if command == "r":
            self.host.terminal.redraw()
        elif command == "z":
            self._undo()
        elif state.phase != "playing":
            if command == "enter":
                self.play("next")
        elif command == "a":
            self._hint()
        elif self._rules.variant.real_time and command == "p":
            self._paused = not self._paused
        elif self._rules.offers("wait") and (command == "x" or (self._vi_keys and key.isdecimal())):
            self._count = "x" if command == "x" else (count.strip("x") + key)[-3:]
            self.message = "Run which way?" if command == "x" else f"Count {self._count}"
        elif key == " " and state.fresh and self._rules.offers("relocate"):
            self.play("relocate")
        elif key == ">" and self._vi_keys:
            self._move("stay", _LONGEST_RUN)
        elif command in self._keys:
            # On a terminal with no lower case, a capital is just the letter.
            shifted = self._vi_keys and key.isupper() and self.host.terminal.description.lower_case
            self._move(
                self._keys[command], _LONGEST_RUN if shifted or count == "x" else int(count or 1)
            )

    def _move(self, move: str, times: int = 1) -> None:
        if self._state.phase != "playing" or not (move in DIRECTIONS or self._rules.offers(move)):
            return
        self._paused = False
        if times > 1 and move in DIRECTIONS:
            self._run = [move] * times
            self._run_one()
        elif not self.play(move) and self._rules.variant.always_safe:
            self.message = (
                "Trapped: t or w" if self._rules.is_trapped(self._state) else self.message
            )

    def _undo(self) -> None:
        if not self._options.get("practice"):
            self.message = "Undo needs --practice"
        elif self.play(UNDO):
            self._paused = self._rules.variant.real_time

    def _hint(self) -> None:
        from ...bots.chaser import HINT_SECONDS

        advice = self._bot.advise(self._state, HINT_SECONDS)
        self.play(HINT)
        self.message = f"Try {describe(advice.move, self._keys)}"
        if self._rules.variant.relocation:
            self.message = ("Win found. " if advice.wins else "No win found. ") + self.message

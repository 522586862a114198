"""Test and amend: show each pattern, and go to the answer at fault."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from robots.crt import Description
from robots.crt.describe.capabilities import ATTRIBUTES
from robots.crt.draw.controls import Controls

from ..patterns import checks as patterns
from ..patterns import combined
from ..patterns.checks import OFFSETS, ORDER, Check, fresh
from .addressing import rivals
from .draft import Draft
from .prompter import Back, Prompter
from .questions import interview
from .raw_terminal import Target

_LOOK = "Look at the terminal's screen. BACK shows the test before this one."
_CURES = {
    "change": "CHANGE asks again for the answers that may be at fault.",
    "try": "TRY shows the usual orders and offsets until one fits.",
    "drop": "DROP does without this capability, which the games can.",
    "stop": "STOP ends the test.",
}


def run_checks(prompter: Prompter, draft: Draft, target: Target, *, quick: bool = False) -> bool:
    """Go through every check, amending `draft`. Returns whether all of them passed in the end.

    A `quick` test shows one combined pattern, and the single ones only if that is wrong.
    """
    trial = _Trial(prompter, draft, target)
    trial.show(lambda c: c.get("init"))
    try:
        checks = partial(patterns.single_checks, quick=quick, attended=prompter.attended)
        return (quick and trial.all_at_once()) or trial.one_by_one(checks)
    finally:
        with target.open() as raw_terminal:
            c = raw_terminal.controls(draft.build())
            raw_terminal.write_last(c.plain() + c.get("show_cursor") + fresh(c) + c.get("reset"))


def verdict(draft: Draft, passed: bool) -> str:
    if not passed:
        return "The test was stopped."
    left = [c.name for c in patterns.checks(draft.build()) if c.name not in draft.proved]
    return "Every test passed." + f" The quick test also tries {', '.join(left)}." * bool(left)


class _Trial:
    def __init__(self, prompter: Prompter, draft: Draft, target: Target) -> None:
        self._prompter, self._draft, self._target = prompter, draft, target
        self._combined: Description | None = None  # as it was in the last combined pattern

    def show(self, draw: Callable[[Controls], bytes]) -> None:
        with self._target.open() as raw_terminal:
            raw_terminal.write(draw(raw_terminal.controls(self._draft.build())))

    def all_at_once(self) -> bool:
        description = self._draft.build()
        if not combined.fits(description):
            return False
        self._combined = description
        self.show(combined.draw)
        right = self._prompter.confirm(f"[all] {combined.QUESTION}", combined.EXPLANATION)
        self.show(lambda c: c.get("show_cursor"))
        if right:
            for check in patterns.checks(description):
                self._draft.proved.update(check.proves)
        return right

    def one_by_one(self, checks: Callable[[Description], Iterator[Check]]) -> bool:
        passed: list[str] = []
        while check := next((c for c in checks(self._draft.build()) if c.name not in passed), None):
            try:
                if self._passes(check):
                    passed.append(check.name)
                    self._draft.proved.update(check.proves)
                    if check is OFFSETS and self._deserves_a_retry() and self.all_at_once():
                        return True
                elif not self._amend(check):
                    return False
            except Back:
                del passed[-1:]
        return True

    def _deserves_a_retry(self) -> bool:
        """Every mark rests on clearing and addressing, so mending those may mend them all."""
        return self._combined is not None and self._combined != self._draft.build()

    def _passes(self, check: Check) -> bool:
        prompter, draft = self._prompter, self._draft
        label = f"[{check.name.replace('_', ' ')}] {check.question}"
        while True:
            self.show(check.draw)
            prompter.leave_pattern_alone()
            if check is not ORDER:
                return prompter.confirm(label, _LOOK)
            answer = prompter.choose(label, _LOOK, ("across", "down", "neither"), "across")
            if answer != "down" or draft.addressing is None:
                return answer == "across"
            prompter.say("Then row and column are the wrong way round.")
            draft.readdress(row_first=not draft.addressing.row_first)
            interview(prompter, draft, ["order"])

    def _amend(self, check: Check) -> bool:
        """Change or drop what failed. Returns False if the user stops the test."""
        if check.advice:
            self._prompter.say(check.advice)
        cures = {"change": "change it"}
        if self._draft.addressing and self._may_be_addressing(check):
            cures["try"] = "try the usual addressing"
        if check.optional:
            cures["drop"] = "drop it"
        default = "drop" if check.optional else "change"
        if check is ORDER and "try" in cures and self._prompter.attended:
            default = "try"
        question = f"Something is wrong: {', '.join(cures.values())}, or stop"
        choices = [*cures, "stop"]
        choice = self._prompter.choose(
            question, " ".join(_CURES[c] for c in choices), choices, default
        )
        if choice == "drop":
            self._drop(check.name)
        elif choice == "change" or (choice == "try" and not self._try_addressing()):
            interview(self._prompter, self._draft, check.suspects)
        if check.optional:
            self.show(lambda c: c.get("init") + c.plain())  # A wrong code may have set a mode.
        return choice != "stop"

    def _drop(self, capability: str) -> None:
        draft = self._draft
        draft.drop(capability)
        if capability in ATTRIBUTES and draft.output.keys().isdisjoint(ATTRIBUTES):
            draft.drop("plain")  # Nothing is left that could prove it.

    def _may_be_addressing(self, check: Check) -> bool:
        if check.name != "clear":
            return check in (ORDER, OFFSETS)
        description = self._draft.build()
        homes = description.clear_homes or "home" in description.output
        return not (homes and "clear" in description.output)

    def _try_addressing(self) -> bool:
        """Show each usual order and offset until one is right."""
        draft, original = self._draft, self._draft.addressing
        assert original is not None
        with contextlib.ExitStack() as undo:
            undo.callback(draft.readdress, **original._asdict())
            for rival in rivals(original):
                draft.readdress(**rival._asdict())
                self.show(OFFSETS.draw)
                self._prompter.leave_pattern_alone()
                first = "row" if rival.row_first else "column"
                label = f"[{first} first, from {rival.row_offset}] {OFFSETS.question}"
                if self._prompter.confirm(label, "Say no to see the next.", "no"):
                    undo.pop_all()
                    return True
        self._prompter.say("None fits, so check these against the manual.")
        return False

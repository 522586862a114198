"""Running the checks: each pattern is shown, and if it is wrong the user amends the draft."""

from robots.crt import Description
from robots.crt.describe.capabilities import ATTRIBUTES

from ..patterns import checks as patterns
from ..patterns import combined
from ..patterns.builder import Drawing, PatternBuilder
from ..patterns.checks import OFFSETS, ORDER, Check
from .addressing import alternatives
from .draft import Draft
from .interview import interview
from .prompter import BackRequested, Prompter
from .raw_terminal import open_raw

_EXPLANATION = "Look at the terminal's screen. BACK shows the test before this one."
_REMEDIES = {
    "change": "CHANGE asks again for the answers that may be at fault.",
    "try": "TRY shows the usual orders and offsets until one fits.",
    "drop": "DROP does without this capability, which the games can.",
    "stop": "STOP ends the test.",
}


def run_checks(prompter: Prompter, draft: Draft, *, quick: bool = False) -> bool:
    """Go through every check, amending `draft`. Returns whether all of them passed in the end.

    A `quick` test shows one combined pattern, and the single ones only if that is wrong.
    """
    runner = _CheckRunner(prompter, draft)
    runner.show(lambda pattern: pattern.send("init"))
    try:
        return (quick and runner.all_at_once()) or runner.one_by_one(quick=quick)
    finally:
        with open_raw(prompter.terminal) as terminal:
            pattern = PatternBuilder(terminal.controls(draft.build()))
            pattern.write(pattern.controls.plain()).send("show_cursor").clear().send("reset")
            terminal.write_last(pattern.data)


def verdict(passed: bool) -> str:
    return "Every test passed." if passed else "The test was stopped."


class _CheckRunner:
    """Shows test patterns on the prompter's terminal, asks about each, and amends the draft."""

    def __init__(self, prompter: Prompter, draft: Draft) -> None:
        self._prompter, self._draft = prompter, draft
        self._combined: Description | None = None  # as it was in the last combined pattern

    def show(self, draw: Drawing, trial: Draft | None = None) -> None:
        description = (trial or self._draft).build()
        with open_raw(self._prompter.terminal) as terminal:
            terminal.write(draw(PatternBuilder(terminal.controls(description))).data)

    def all_at_once(self) -> bool:
        """Show the combined pattern, if it fits the screen. Returns whether it is right."""
        description = self._draft.build()
        if not combined.fits(description):
            return False
        self._combined = description
        self.show(combined.draw)
        right = self._prompter.confirm(f"[all] {combined.QUESTION}", combined.EXPLANATION)
        self.show(lambda pattern: pattern.send("show_cursor"))
        if right:
            for check in patterns.checks(description):
                self._draft.proved.update(check.proves)
        return right

    def one_by_one(self, *, quick: bool) -> bool:
        """Show the single patterns. Returns False if the user stops the test."""
        passed: list[str] = []
        while True:
            # An amendment can add or remove checks, so they are listed again after each one.
            checks = patterns.single_checks(self._draft.build(), quick=quick)
            check = next((each for each in checks if each.name not in passed), None)
            if check is None:
                return True
            try:
                if self._passes(check):
                    passed.append(check.name)
                    self._draft.proved.update(check.proves)
                    if check is OFFSETS and self._should_retry_combined() and self.all_at_once():
                        return True
                elif not self._amend(check):
                    return False
            except BackRequested:
                del passed[-1:]

    def _should_retry_combined(self) -> bool:
        """Whether the draft has been amended since the combined pattern failed.

        Every mark depends on clearing and addressing, so mending those may have mended them all.
        """
        return self._combined is not None and self._combined != self._draft.build()

    def _passes(self, check: Check) -> bool:
        prompter, draft = self._prompter, self._draft
        label = f"[{check.name.replace('_', ' ')}] {check.question}"
        while True:
            self.show(check.draw)
            prompter.defer_next_text()
            if check is not ORDER:
                return prompter.confirm(label, _EXPLANATION)
            answer = prompter.choose(label, _EXPLANATION, ("across", "down", "neither"), "across")
            if answer != "down" or draft.addressing is None:
                return answer == "across"
            prompter.say("Then row and column are the wrong way round.")
            draft.set_addressing(row_first=not draft.addressing.row_first)
            interview(prompter, draft, ["order"])

    def _amend(self, check: Check) -> bool:
        """Change or drop what failed. Returns False if the user stops the test."""
        if check.advice:
            self._prompter.say(check.advice)
        remedies = {"change": "change it"}
        if self._draft.addressing and self._may_be_addressing(check):
            remedies["try"] = "try the usual addressing"
        if check.optional:
            remedies["drop"] = "drop it"
        default = "drop" if check.optional else "change"
        if check is ORDER and "try" in remedies:
            default = "try"
        question = f"Something is wrong: {', '.join(remedies.values())}, or stop"
        choices = [*remedies, "stop"]
        explanation = " ".join(_REMEDIES[name] for name in choices)
        choice = self._prompter.choose(question, explanation, choices, default)
        if choice == "drop":
            self._drop(check.name)
        elif choice == "change" or (choice == "try" and not self._try_addressing()):
            interview(self._prompter, self._draft, check.suspects)
        if check.optional:
            # A wrong code may have set a mode.
            self.show(lambda pattern: pattern.send("init").write(pattern.controls.plain()))
        return choice != "stop"

    def _drop(self, capability: str) -> None:
        draft = self._draft
        draft.drop(capability)
        if capability in ATTRIBUTES and draft.output.keys().isdisjoint(ATTRIBUTES):
            draft.drop("plain")  # Nothing is left that could prove it.

    def _may_be_addressing(self, check: Check) -> bool:
        """Whether this check could fail because of a wrong cursor address."""
        if check.name != "clear":
            return check in (ORDER, OFFSETS)
        description = self._draft.build()
        homes = description.clear_homes or "home" in description.output
        return not (homes and "clear" in description.output)

    def _try_addressing(self) -> bool:
        """Show each usual order and offset until one is right."""
        draft = self._draft
        assert draft.addressing is not None
        for other in alternatives(draft.addressing):
            trial = Draft(draft.build())
            trial.set_addressing(**other._asdict())
            self.show(OFFSETS.draw, trial)
            self._prompter.defer_next_text()
            first = "row" if other.row_first else "column"
            label = f"[{first} first, from {other.row_offset}] {OFFSETS.question}"
            if self._prompter.confirm(label, "Say no to see the next.", "no"):
                draft.set_addressing(**other._asdict())
                return True
        self._prompter.say("None fits, so check these against the manual.")
        return False

"""The test: the pattern is shown, and the draft is mended where the user names a wrong mark."""

import contextlib
import re
import textwrap
from collections.abc import Iterator
from functools import partial

from robots.crt import CrtError
from robots.crt.describe.capabilities import ATTRIBUTES
from robots.crt.describe.params import Template

from ..patterns import layout
from ..patterns.builder import PatternBuilder
from ..patterns.checks import WORDS, companions
from .address_notation import write_address
from .addressing import alternatives
from .draft import Draft
from .interview import interview
from .prompter import BackRequested, Prompter
from .raw_terminal import open_raw

_RULE = "A right mark is [X], with no #, and is as its word says."
_QUESTION = "Which are wrong: their numbers, or ALL"
_HOW = "Give numbers, such as 2 7. ALL is for a jumble, NONE passes the test, and STOP ends it."
# Every mark depends on these, so no other is believed while one of them is wrong.
_BASICS = ("address", "clear", "size", "init")
_OTHER_NAMES = {"right_edge": "size", "bottom_row": "size"} | {
    word.lower().replace(" ", "_"): name for name, word in WORDS.items()
}


def run_checks(prompter: Prompter, draft: Draft) -> bool:
    """Show the pattern and mend `draft`, until the user finds it right (True) or stops (False)."""
    usual_width = prompter.width
    try:
        while (wrong := _ask_wrong_marks(prompter, draft, usual_width)) and "stop" not in wrong:
            with contextlib.suppress(BackRequested):
                _mend(prompter, draft, wrong)
    finally:
        prompter.width = usual_width
        with open_raw(prompter.terminal) as terminal:
            pattern = PatternBuilder(terminal.controls(draft.build()))
            pattern.write(pattern.controls.cancel() + pattern.controls.plain())
            terminal.write_last(pattern.send("show_cursor").clear().send("reset").data)
    return not wrong


def verdict(passed: bool) -> str:
    return "The test passed." if passed else "The test was stopped."


@contextlib.contextmanager
def _showing(prompter: Prompter, draft: Draft) -> Iterator[PatternBuilder]:
    """An empty pattern, which is sent at the end of the block."""
    with open_raw(prompter.terminal) as terminal:
        pattern = PatternBuilder(terminal.controls(draft.build()))
        rows = pattern.description.rows
        terminal.write(pattern.controls.set_up(rows))
        terminal.print("\n" * 2 * rows)  # This empties the screen even if `clear` is wrong.
        yield pattern
        terminal.write(pattern.data)
    prompter.defer_next_text()


def _ask_wrong_marks(prompter: Prompter, draft: Draft, usual_width: int) -> list[str]:
    """Show each page in turn, until the user names marks on one."""
    with open_raw(prompter.terminal) as terminal:
        description = terminal.controls(draft.build()).description  # A window has its own size.
    prompter.width = width = max(min(usual_width, description.columns - 1), 20)
    text_rows = sum(len(textwrap.wrap(text, width)) for text in (_RULE, f"{_QUESTION} (none)? 1 2"))
    for page in layout.pages(description, text_rows):
        with _showing(prompter, draft) as pattern:
            layout.draw(pattern, page)
        prompter.say(_RULE)
        try:
            if wrong := prompter.ask(_QUESTION, _HOW, partial(_named_marks, page.numbers), "none"):
                return wrong
        except BackRequested:
            return ["stop"]
    return []


def _named_marks(numbers: dict[str, int], answer: str) -> list[str]:
    """The marks that an answer names, by number or by word."""
    if answer.lower() in ("", "none"):
        return []
    known = {word: [name] for word, name in _OTHER_NAMES.items() if name in numbers}
    known |= {word: [name] for name, number in numbers.items() for word in (name, str(number))}
    known |= {"all": list(_BASICS), "stop": ["stop"]}
    phrases = "|".join(sorted(known, key=len, reverse=True))
    words = re.findall(rf"(?:{phrases})(?![^_])|[^_]+", re.sub(r"\band\b|\W+", "_", answer.lower()))
    if not words or not known.keys() >= set(words):
        raise CrtError(_HOW)
    return list(dict.fromkeys(name for word in words for name in known[word]))


def _mend(prompter: Prompter, draft: Draft, wrong: list[str]) -> None:
    with open_raw(prompter.terminal) as terminal:
        controls = terminal.controls(draft.build())
        terminal.write(controls.plain() + controls.get("show_cursor"))
    before = draft.build()
    for name in [name for name in _BASICS if name in wrong] or wrong:
        if name == "lower_case":
            prompter.say("It is taken to have only capitals.")
            draft.fields[name] = False
        elif name == "wrap":
            draft.fields.update(auto_wrap=before.waits_to_wrap, delayed_wrap=False)
        elif name == "last_column" and not before.may_keep_pending_wrap:
            draft.fields["delayed_wrap"] = True
        elif name == "last_column":
            # If it does not wrap as described, that is the likelier cause.
            interview(prompter, draft, [] if "wrap" in wrong else ["size"])
        elif name in ATTRIBUTES and "plain" in wrong:
            continue  # Each of them looks wrong if it is not ended.
        elif name not in _BASICS:
            _mend_optional(prompter, draft, name)
        elif _mend_basic(prompter, draft, name, is_named="init" not in wrong):
            return


def _changes(prompter: Prompter, draft: Draft, *questions: str) -> bool:
    """Ask these questions, and return whether that changed the description."""
    before = draft.build()
    interview(prompter, draft, questions)
    return draft.build() != before


def _mend_basic(prompter: Prompter, draft: Draft, name: str, *, is_named: bool) -> bool:
    """Returns whether anything changed. A mark `is_named` if it is not just one of ALL."""
    if _changes(prompter, draft, name):
        return True
    if name == "address":
        return _try_addresses(prompter, draft) or _changes(prompter, draft, "address_delay")
    if name != "clear" or not is_named:
        return False
    if not draft.build().clear_homes:
        return _changes(prompter, draft, "clear_delay")
    draft.fields["clear_homes"] = False
    return True


def _mend_optional(prompter: Prompter, draft: Draft, name: str) -> None:
    if name not in draft.build().output:
        return  # It went with another that was dropped.
    prompter.say(f"Correct {name}, or press Return to do without it.")
    others = [] if name in ATTRIBUTES else companions(name)
    if not _changes(prompter, draft, name, *others, *["graphics"] * (name == "graphics_on")):
        draft.drop(name)


def _try_addresses(prompter: Prompter, draft: Draft) -> bool:
    """Send a letter to one cell by each usual order and offset, and take the one that arrives."""
    if not draft.addressing:
        return False
    trials = dict(zip("abcdef", alternatives(draft.addressing), strict=False))
    with _showing(prompter, draft) as pattern:
        # The question fits above this row, and the screen may scroll without losing it.
        row, column = 10, 20
        pattern.clear().write(b"\r\n" * row + b" " * (column - 1) + b"[ ]\r")
        for letter, other in trials.items():
            pattern.write(Template(other.template(), 2).expand(row, column))
            pattern.write(letter.upper().encode() + b"\r")
        pattern.write(b"\n\r\n")
    explanation = "Each letter was sent there with another order or offset."
    question = "Which letter is between the brackets"
    letter = prompter.choose(question, explanation, [*trials, "none"], "none")
    if letter in trials:
        draft.set_addressing(**trials[letter]._asdict())
        prompter.say(f"The address is now {write_address(trials[letter])}.")
    return letter in trials

"""Asking the questions about a terminal: in turn, in a form, or one at a time by name."""

import contextlib
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from robots.crt import CrtError, Field, Terminal
from robots.crt.describe import notation
from robots.crt.describe.notation import LikelyMistake
from robots.crt.errors import suggest
from robots.crt.tomlfile import normalise_key

from ..patterns.checks import companions
from .draft import Draft
from .prompter import BackRequested, Prompter, in_turn
from .questions import QUESTIONS, Question

_SHORT_FORMS = {"xon": "xon_xoff", "wrap": "auto_wrap", "leadin": "lead_in"}


def _take_answer(prompter: Prompter, question: Question, draft: Draft, text: str) -> None:
    """Store an answer, and echo it. If it seems to hold a mistake, warn of that first."""
    if not text:
        return
    if mistake := question.find_mistake(text):
        text = _resolve_mistake(prompter, text, mistake)
    before = draft.addressing
    if echo := question.accept(draft, text):
        prompter.say(f"  = {echo}")
    if draft.addressing and not (before and before.lead_in == draft.addressing.lead_in):
        _query_clashes(prompter, draft, draft.addressing.lead_in)


def _resolve_mistake(prompter: Prompter, typed: str, mistake: LikelyMistake) -> str:
    """Let the user choose between the answer as it was typed and as it was probably meant."""
    prompter.say(mistake.warning)
    if mistake.meant:
        explanation = "NO lets you type it again, and KEEP takes it as you typed it."
        question = f"Take it as {mistake.meant}"
        choice = prompter.choose(question, explanation, ("yes", "no", "keep"), "yes")
        if choice != "no":
            return mistake.meant if choice == "yes" else typed
    elif prompter.confirm(f"Keep it as {typed}", "Say no to type it again.", "no"):
        return typed
    raise CrtError("Then type it again")


def _query_clashes(prompter: Prompter, draft: Draft, lead_in: bytes) -> None:
    """Offer to drop the inherited codes that the terminal would take for a cursor address."""
    if lead_in.endswith(b"\x1b["):  # Most of ECMA-48's codes begin so.
        return
    clashes = {
        name: code
        for name, code in draft.output.items()
        if name != "address" and code == draft.inherited.get(name) and code.startswith(lead_in)
    }
    for name, code in clashes.items():
        prompter.say(f"{name} is inherited as {notation.format_sequence(code)}.")
    explanation = "The terminal would take the next characters for a row and a column."
    question = "That begins like the new cursor address. Drop it"
    if clashes and prompter.confirm(question, explanation):
        for name in clashes:
            draft.drop(name)
        interview(prompter, draft, clashes.keys() & {"clear"})


def _ask(prompter: Prompter, question: Question, draft: Draft) -> bool:
    """Ask a question, if it applies. Returns whether it does."""
    if not question.applies(draft):
        return False
    convert = partial(_take_answer, prompter, question, draft)
    prompter.ask(question.text, question.explanation, convert, question.current(draft))
    return True


def interview(
    prompter: Prompter, draft: Draft, names: Iterable[str], *then: Callable[[], object]
) -> None:
    """Ask those of these questions that apply, and `then` take any further steps."""
    in_turn(*(partial(_ask, prompter, QUESTIONS[name], draft) for name in names), *then)


def fill_in(prompter: Prompter, draft: Draft, names: Sequence[str]) -> None:
    """Ask optional questions: in one form on a screen that is known to work, or else in turn."""
    with prompter.widgets() as terminal:
        if terminal:
            _fill_in_form(terminal, draft, [QUESTIONS[name] for name in names])
    if not terminal:
        interview(prompter, draft, names)
    for name in names:
        if name in draft.output:
            _name_missing_companion(prompter, draft, name)


def _fill_in_form(terminal: Terminal, draft: Draft, questions: list[Question]) -> None:
    """Show the form, and then how its answers were read, until the user accepts that."""

    def fault(question: Question, text: str) -> str | None:
        try:
            question.accept(Draft(), text or "none")
        except CrtError as error:
            return str(error)
        return None

    stored = {q.text: re.sub("^(none|0)$", "", q.current(draft)) for q in questions}
    typed = stored
    while True:
        fields = [Field(q.text, typed[q.text], partial(fault, q)) for q in questions]
        typed = terminal.form("Leave blank what the manual lacks", fields) or stored
        changes = [
            (q, typed[q.text] or "none") for q in questions if typed[q.text] != stored[q.text]
        ]
        lines = [f"{q.text}: {q.accept(Draft(), text)}" for q, text in changes]
        slips = [slip.warning for q, text in changes if (slip := q.find_mistake(text))]
        if not changes or terminal.ask("\n".join(["Is this what you meant?", *slips, *lines])):
            break
    for question, text in changes:
        question.accept(draft, text)


def _question_name(request: str) -> str:
    """The question's name in a request such as "Erase line = ESC K"."""
    name = normalise_key(re.sub(r"[-\s/]+", " ", request.partition("=")[0]))
    return _SHORT_FORMS.get(name, name)


def names_an_answer(request: str) -> bool:
    return _question_name(request) in QUESTIONS


def nearest(request: str) -> str:
    return suggest(_question_name(request), list(QUESTIONS))


def change(prompter: Prompter, draft: Draft, request: str) -> None:
    """Change one answer. The request "clear" asks for it, and "clear = ESC *" sets it."""
    words, _, value = request.partition("=")
    name = _question_name(words)
    if name not in QUESTIONS:
        raise CrtError(f"There is no answer called {words.strip()[:40]}.{nearest(request)}")
    if not QUESTIONS[name].applies(draft):
        raise CrtError(f"{name} does not apply to this terminal as it is described so far")
    if value.strip():
        _take_answer(prompter, QUESTIONS[name], draft, value.strip())
    else:
        interview(prompter, draft, [name])
    if name in draft.output:
        interview(prompter, draft, [each for each in companions(name) if each not in draft.output])
        _name_missing_companion(prompter, draft, name)
        if name.startswith("graphics") and not draft.field("graphics"):
            interview(prompter, draft, ["graphics"])


def _name_missing_companion(prompter: Prompter, draft: Draft, name: str) -> None:
    if missing := [other for other in companions(name) if other not in draft.output]:
        prompter.say(f"Without {missing[0]}, {name} is left out.")


def review(prompter: Prompter, draft: Draft) -> None:
    """List the answers, and let the user change any number of them."""

    def act(text: str) -> bool:
        if text.lower() in ("", "none", "no", "n"):
            return False
        with contextlib.suppress(BackRequested):
            change(prompter, draft, text)
        return True

    given = ("size", *draft.output, *(f"{name}_delay" for name in draft.delays))
    answers = [f"{name} = {QUESTIONS[name].current(draft)}" for name in given]
    prompter.say_in_columns(answers)
    explanation = (
        "Give a name, or answer at once, as in: clear = ESC *. NONE as the value removes it. "
        "Each code has a delay too, such as bell_delay. The names are: "
        + " ".join(name for name in QUESTIONS if not name.endswith("_delay"))
    )
    while prompter.ask("Change which, as in clear = ESC *", explanation, act, "none"):
        pass

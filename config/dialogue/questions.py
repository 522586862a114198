"""The questions that a terminal's manual answers, and asking them."""

from collections.abc import Sequence
from functools import partial

from robots.crt import CrtError
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT
from robots.crt.describe.description import COLOUR_COUNTS
from robots.crt.describe.escapes import escape

from . import kinds, notation
from .draft import Draft
from .kinds import Question
from .misreadings import Doubt
from .prompter import Back, Prompter, one_of

_OPTIONAL = "It is optional, and makes drawing quicker."
USUAL = {
    "name": Question(
        "Short name",
        "What you will call it, such as vt52.",
        lambda d: d.fact("name"),
        kinds.set_name,
    ),
    "title": Question(
        "Maker and model", "Shown in lists.", lambda d: d.fact("title") or "none", kinds.set_title
    ),
    "rows": kinds.number("rows", "Rows", "Lines on the screen, not counting a status line."),
    "columns": kinds.number("columns", "Columns", "Characters that you can see in a line."),
    "lower_case": kinds.flag(
        "lower_case", "Has it lower case", "If not, all is shown in capitals."
    ),
    "auto_wrap": kinds.flag(
        "auto_wrap",
        "Does it wrap at the end of a line",
        "The games do not need this; if unsure, say yes.",
    ),
    "lead_in": kinds.address_text(
        "lead_in",
        "Cursor address lead-in",
        "What is sent before the row and column, such as ESC Y.",
    ),
    "order": kinds.address(
        "Which comes first, row or column",
        "Manuals also call the row line or Y, and the column X.",
        lambda d: "row" if d.addressing and d.addressing.row_first else "column",
        lambda d, answer: d.readdress(row_first=one_of(answer, ("row", "column")) == "row"),
    ),
    "encoding": kinds.address(
        "Are they binary, decimal, 2-digit or 3-digit",
        "Binary is one character for each number. Decimal spells it in digits; "
        "the other two add leading zeros.",
        lambda d: d.addressing.encoding if d.addressing else "",
        kinds.set_encoding,
    ),
    "separator": kinds.address_text(
        "separator", "Separator between them", "ANSI terminals use a semicolon."
    ),
    "terminator": kinds.address_text(
        "terminator", "Terminator after them", "ANSI terminals use H."
    ),
    "row_offset": kinds.offset("row_offset", "row"),
    "column_offset": kinds.offset("column_offset", "column"),
    "formula": Question(
        "Cursor address, in terminfo's notation",
        "This terminal's address needs a formula. %p1 is the row and %p2 the column.",
        lambda d: escape(d.output["address"]),
        kinds.set_formula,
        lambda d: d.addressing is None,
    ),
    "clear": kinds.sequence(
        "clear", "Clear screen", "It may be two sequences: home, then erase to the end."
    ),
    "clear_homes": kinds.flag(
        "clear_homes", "Does that also home the cursor", "Home is the top left. If unsure, say no."
    )._replace(applies=lambda d: "clear" in d.output),
    "home": kinds.sequence(
        "home", "Home cursor", f"Goes to the top left without erasing. {_OPTIONAL}"
    ),
    **{
        way: kinds.sequence(
            way, f"Cursor {way}", f"Moves one place {way} without erasing. {_OPTIONAL}"
        )
        for way in ("up", "down", "left", "right")
    },
    "erase_line": kinds.sequence("erase_line", "Erase to end of line", _OPTIONAL),
    "highlight": kinds.sequence("highlight", "Highlight on", "Reverse or bright text; optional."),
    "plain": kinds.sequence(
        "plain", "Highlight off", "Without this, highlight is not used."
    )._replace(applies=lambda d: d.output.keys() & set(ATTRIBUTES)),
    "init": kinds.sequence(
        "init", "Init string", "Sent at the start and with every redraw; optional."
    ),
    "reset": kinds.sequence("reset", "Reset string", "Sent on leaving; optional."),
    "address_delay": kinds.delay("address", "a cursor address"),
    "clear_delay": kinds.delay("clear", "clear"),
    "erase_line_delay": kinds.delay("erase_line", "erase to end of line"),
}


_FURTHER = {
    "size": Question(
        "Rows and columns",
        "Such as 24x80, not counting a status line.",
        lambda d: f"{d.fact('rows')}x{d.fact('columns')}",
        kinds.set_size,
    ),
    "xon_xoff": kinds.flag(
        "xon_xoff",
        "Has it XON/XOFF",
        "Whether it sends DC3 and DC1 to pause the computer. If unsure, say no.",
    ),
    "delayed_wrap": kinds.flag(
        "delayed_wrap", "Does it wrap only when another character comes", "A VT100 does."
    ),
    "character_rate": kinds.number(
        "character_rate",
        "Most characters a second",
        "With no flow control, output keeps to this. A VT100 takes 960; 0 is no limit.",
    ),
    "region_scroll_delay": kinds.number(
        "region_scroll_delay",
        "Further delay for each row scrolled in a region, in ms",
        "Some terminals scroll a region more slowly than the whole screen.",
    ),
    "attribute_cells": kinds.among(
        "attribute_cells", "Cells that an attribute takes", "Above 0, none is used.", range(3)
    ),
    "colours": kinds.among("colours", "Colours", "How many it can choose from.", COLOUR_COUNTS),
    "graphics": Question(
        "Line-drawing characters",
        "Pairs of a VT100's letter and this terminal's, as in terminfo's acsc: q is across, "
        "x is down, l k m j are the corners. If they are the same, qqxxllkkmmjj.",
        lambda d: d.fact("graphics").decode() or "none",
        kinds.set_graphics,
    ),
    **{
        name: kinds.counted(name)
        if capability.parameters
        else kinds.sequence(name, capability.meaning.capitalize(), "It is optional.")
        for name, capability in OUTPUT.items()
        if name not in USUAL and name != "address"
    },
    **{
        f"{name}_delay": kinds.delay(name, name.replace("_", " "))
        for name in OUTPUT
        if f"{name}_delay" not in USUAL
    },
}
QUESTIONS = USUAL | _FURTHER


def take_answer(prompter: Prompter, question: Question, draft: Draft, text: str) -> str | None:
    """Store an answer, and return its echo. One that seems to be misread is queried first."""
    if doubt := question.doubt(text):
        prompter.say(doubt.warning)
        if prompter.attended:
            text = _settle(prompter, text, doubt)
    return question.accept(draft, text) if text else None


def _settle(prompter: Prompter, typed: str, doubt: Doubt) -> str:
    """The answer that the user wants, of the one typed and the one probably meant."""
    if doubt.meant:
        choice = prompter.choose(
            f"Take it as {doubt.meant}",
            "NO lets you type it again, and KEEP takes it as you typed it.",
            ("yes", "no", "keep"),
            "yes",
        )
        if choice != "no":
            return doubt.meant if choice == "yes" else typed
        raise CrtError("Then type it again; to have it as it was, answer KEEP")
    reading = notation.spell(notation.parse(typed))
    if prompter.confirm(f"Keep it as {reading}", "Say no to type it again.", "no"):
        return typed
    raise CrtError("Then type it again")


def interview(
    prompter: Prompter,
    draft: Draft,
    names: Sequence[str] = tuple(USUAL),
    *,
    from_last: bool = False,
) -> None:
    """Ask these questions. Going back from the first raises Back."""
    asked = [n for n, name in enumerate(names) if from_last and QUESTIONS[name].applies(draft)]
    at = asked.pop() if asked else 0
    while at < len(names):
        question = QUESTIONS[names[at]]
        if question.applies(draft):
            convert = partial(take_answer, prompter, question, draft)
            try:
                echo = prompter.ask(
                    question.text, question.explanation, convert, question.present(draft)
                )
            except Back:
                if not asked:
                    raise
                at = asked.pop()
                continue
            if echo:
                prompter.say(f"  = {echo}")
            asked.append(at)
        at += 1

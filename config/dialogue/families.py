"""Starting a description from that of a family or a near relation."""

from dataclasses import replace

from robots.crt import Description, find

from ..patterns.checks import provable
from ..stored import choices
from . import notation
from .addressing import analyse
from .draft import Draft
from .prompter import Prompter

# One terminal for each main way of addressing the cursor.
FAMILIES = (
    "adm3a", "vt52", "vt100", "tvi950", "viewpoint",
    "hz1500", "hz1510", "hp2621", "ibm3101", "d200",
)  # fmt: skip
_WHICH = (
    "Find cursor addressing in the manual, and take the family whose lead-in is the same. "
    "Any terminal that LIST shows will do too, such as one that the manual says it emulates."
)


def ask_relation(prompter: Prompter) -> Description:
    prompter.say("The families, and how they address the cursor:")
    for name in FAMILIES:
        family = find(name)
        addressing = analyse(family.output["address"])
        lead_in = notation.spell(addressing.lead_in if addressing else _lead_in(family))
        prompter.say(f"  {name:10} {lead_in:11} {family.title}")
    return prompter.ask("Which family or terminal is it like", _WHICH, choices.find_terminal)


def _lead_in(family: Description) -> bytes:
    return family.output["address"].partition(b"%")[0]


def offspring(relation: Description) -> Draft:
    """A draft that inherits only what a test can prove."""
    draft = Draft(
        replace(
            relation.without_emulated_codes(),
            title="",
            maker="",
            aliases=(),
            notes="",
            emulator=False,
            keys={},
        )
    )
    draft.facts["name"] = ""
    for name in draft.output.keys() - provable(relation):
        draft.drop(name)
    return draft

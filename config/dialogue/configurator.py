"""The commands that describe, test and save the current terminal, and the state they share."""

import contextlib
from dataclasses import replace

from robots.crt import CrtError, Description
from robots.crt.stored import settings, user_library

from ..stored import choices
from .checking import run_checks, verdict
from .detection import detect
from .draft import Draft, draft_from
from .interview import change, fill_in, interview, review
from .key_learning import learn_keys
from .location import Location, ask_location, prompter_at
from .prompter import BackRequested, Prompter, has_screen

_INTRODUCTION = """\
Type codes as the manual prints them, such as ESC * or ^Z or 1Bh.
Give the address as in ESC Y row+32 col+32, or the code for row 5, column 10.
It is saved as soon as it passes the test."""
_EXTRAS = {
    "codes": ("erase_line", "home", "up", "down", "left", "right", "highlight", "plain"),
    "delays": ("clear_delay", "address_delay", "erase_line_delay"),
}
_TEST_OFFER = "It has never been tested. Test it now", "One pattern shows if its codes are right."
_WHAT_EXTRAS_BUY = """\
These are optional, and ADD offers them again:
codes   Fewer bytes a turn. One code replaces an address of {address} bytes for a step, \
or up to {columns} spaces to erase. Highlighting shows choices.
delays  No lost characters, if it is slow to clear or move.
keys    Play with its arrows and keypad."""


class Configurator:
    """Holds the current description and its location, and carries out the commands on them.

    Every change to what is sent marks the description as `untested`, until it passes the test.
    """

    def __init__(self, prompter: Prompter, location: Location | None) -> None:
        self._prompter = prompter
        self.location = location  # No test pattern is sent while this is None.
        self.description: Description | None = None
        self.unsaved = False
        self._line_is_new = False  # The user has set a line, and not yet saved it.

    def adopt(self, description: Description, *, untested: bool) -> Description:
        self.description = replace(description, untested=untested)
        self.unsaved = self._line_is_new or not user_library.is_stored(self.description)
        return self.description

    def locate(self, description: Description | None) -> None:
        self.location = ask_location(self._prompter, description, self.location)

    def set_line(self) -> None:
        self.locate(self.description)
        self.unsaved = self._line_is_new = True

    def _location_of(self, description: Description | None) -> Location:
        self.location = self.location or ask_location(self._prompter, description)
        return self.location

    def _has_screen(self, location: Location) -> bool:
        return (
            bool(location.line or self._prompter.terminal or has_screen()) and not location.nowhere
        )

    def _reach(self, description: Description | None) -> Location:
        """The location, which is asked for if need be. Raises CrtError if it has no screen."""
        if not self._has_screen(location := self._location_of(description)):
            raise CrtError("There is no screen there to draw on. Choose a port with WHERE.")
        return location

    def pick(self, found: Description) -> None:
        self.locate(found)
        self._line_is_new = True
        self.save(self.adopt(found, untested=found.untested))

    def new(self, parent: Description | None) -> None:
        """Ask what the games need, test it, save it, and then offer the rest."""
        prompter, draft = self._prompter, draft_from(parent) if parent else Draft()
        prompter.say(_INTRODUCTION)
        questions = "name", "size", "clear", "address"
        interview(prompter, draft, questions, lambda: self.locate(draft.build()))
        if parent is None and draft.build().ansi:
            draft.fields["delayed_wrap"] = True  # as on a VT100; the test shows if it is not so
        if (line := self._location_of(None).line) and line.states_flow and line.flow != "rtscts":
            draft.fields["xon_xoff"] = line.flow == "xonxoff"
        saved = self.save(self.adopt(draft.build(), untested=True), unasked=True)
        if saved and not saved.untested:
            self.add(saved)

    def add(self, found: Description) -> None:
        """Offer what the games can do without. Each addition is tested and saved."""
        prompter = self._prompter
        address = len(found.template("address").expand(found.rows // 2, found.columns // 2))
        prompter.say(_WHAT_EXTRAS_BUY.format(address=address, columns=found.columns))
        question, explanation = "Add codes, delays, keys, or none", "The games play without them."
        groups = [*_EXTRAS, "keys", "none"]
        while (group := prompter.choose(question, explanation, groups, "none")) != "none":
            if group == "keys":
                self.keys(found)
            else:
                fill_in(prompter, draft := Draft(found), _EXTRAS[group])
                self._revise(found, draft)
            if self.description and self.description != found:
                found = self.save(self.description, unasked=True) or self.description

    def copy(self, original: Description) -> None:
        draft = Draft(replace(original, name=f"my-{original.name}"[:64], aliases=()))
        interview(self._prompter, draft, ("name", "title"))
        self.adopt(draft.build(), untested=True)
        self._prompter.say("Next, EDIT it. SAVE tests it and stores it.")

    def edit(self, original: Description, request: str = "") -> None:
        draft = Draft(original)
        if request:
            change(self._prompter, draft, request)
        else:
            with contextlib.suppress(BackRequested):
                review(self._prompter, draft)
        self._revise(original, draft)

    def _revise(self, original: Description, draft: Draft) -> None:
        self.adopt(draft.build(), untested=original.untested or draft.build() != original)

    def keys(self, original: Description) -> None:
        draft, location = Draft(original), self._reach(original)
        if location.emulates_itself:
            raise CrtError("The emulator knows only the keys described. Choose a port with WHERE.")
        with prompter_at(self._prompter, location, original) as prompter:
            learn_keys(prompter, draft)
        self.adopt(draft.build(), untested=original.untested)  # Pressing a key is its test.

    def test(self, original: Description) -> Description | None:
        """Run the test. Returns the description, with any corrections, if it has passed."""
        draft, location = Draft(original), self._reach(original)
        with prompter_at(self._prompter, location, original) as prompter:
            passed = run_checks(prompter, draft)
        self._prompter.say(verdict(passed))
        if location.emulates_itself:
            self._prompter.say("The emulator believes the description, so that is no proof of it.")
        if not passed or location.emulates_itself:
            self._revise(original, draft)
            return None
        tested = self.adopt(draft.build(), untested=False)
        if self._prompter.terminal or location == Location():
            self._prompter.screen = tested
        return tested

    def detect(self) -> None:
        location = self._reach(None)
        if location.emulator:
            raise CrtError("The emulator is what you say it is. Choose another place with WHERE.")
        if detected := detect(self._prompter, location.line):
            self.location = location._replace(line=detected.line)
            self.description, self.unsaved = detected.description, not detected.by_term

    def save(self, found: Description, *, unasked: bool = False) -> Description | None:
        """Test the description if it needs that, and store it. Returns what was stored.

        With `unasked`, it is put to use without a question, unless that replaces something.
        """
        prompter = self._prompter
        if found.untested or not choices.users(found.name):
            self._location_of(found)
        location = self.location or Location(nowhere=True)
        can_test = self._has_screen(location) and not location.emulates_itself
        is_changed = not user_library.is_stored(found)
        if found.untested and can_test and (is_changed or prompter.confirm(*_TEST_OFFER)):
            if (tested := self.test(found)) is None:
                prompter.say("Nothing was saved. EDIT it, and SAVE tests it again.")
                return None
            found = tested
        if location.emulator or location.nowhere or not self._use(found, location, unasked):
            self._store(found)
        if location.emulator:
            prompter.say(f"Play with: cpm-robots --emulate {found.name}")
        if found.untested:
            prompter.say(f"{found.name} is UNTESTED. The test will be offered when it is used.")
        self.description, self.unsaved, self._line_is_new = found, False, False
        return found

    def _use(self, found: Description, location: Location, unasked: bool) -> bool:
        """Use the description at this location, if that is wanted. Returns whether it was."""
        prompter, line = self._prompter, location.line_for(found)
        # Saving a line anew would make it the one that --serial means.
        if line and not self._line_is_new and choices.is_in_use(found, line):
            return False
        if old := choices.replaced(found, line, "is now"):
            prompter.say(f"{old} This would replace that.")
        if warning := "" if line else choices.console_warning(found):
            prompter.say(warning)
        question = f"Use {found.name} on {line.port if line else 'this console'}"
        explanation = "If not, it is only stored, for --terminal."
        if (old or warning or not unasked) and not prompter.confirm(
            question, explanation, "no" if warning else "yes"
        ):
            return False
        prompter.say(choices.use(found, line))
        return True

    def _store(self, found: Description) -> None:
        """Save the description alone."""
        prompter, is_stored = self._prompter, user_library.is_stored(found)
        prompter.say(f"{found.name} is stored already." if is_stored else user_library.save(found))
        if using := choices.users(found.name):
            prompter.say(f"It stays in use on {' and '.join(using)}. PICK puts it on another.")
        for saved in settings.load().lines_of(found.name):
            if saved.line.flow == "xonxoff" and not found.xon_xoff:
                prompter.say(
                    f"{saved.label} is set to XON/XOFF, which it lacks; PICK changes that."
                )

    def name_line(self, name: str) -> None:
        saved = settings.load()
        line = (self.location and self.location.line) or saved.line
        if line is None or saved.find_line(line.port) is None:
            raise CrtError("SAVE the line first.")
        name = name or self._prompter.ask(f"Name for {line.port}", "Such as den, or NONE.", str)
        choices.name_line(line.port, "" if name.lower() == "none" else name)
        self._prompter.say(choices.listing())

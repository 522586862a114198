"""The interactive utility. Nothing is stored until the user says so."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import replace

from robots import settings
from robots.crt import CrtError, Description, Line, LineError
from robots.crt.describe.description_file import dumps

from . import choices, user_library
from .detection import detect
from .draft import Draft
from .learning import learn_keys
from .line_setup import ask_line
from .questions import interview
from .screen_checks import run_checks
from .talk import Back, Talk, one_of
from .wire import Target

_HELP = """\
pick    choose a terminal and its line, and save
list    the known terminals; search WORD finds one
detect  find out what the terminal is
create  describe a terminal from its manual
copy    start from a known one; edit changes one
import  take one from terminfo or termcap
keys    learn its arrow and keypad keys
test    try it on the terminal's own screen
line    choose the port and its settings
show    print its file; delete removes one of yours
save    store the terminal and the line
quit    leave"""
_WHICH = "A name such as vt100 or ADM 3A, or a file. LIST shows the names."


class Utility:
    def __init__(self, talk: Talk, line: Line | None, saved_line: Line | None) -> None:
        self._talk = talk
        self._saved_line = saved_line  # only ever a default: a pattern must not go there unasked
        self._line = line
        self._terminal: Description | None = None
        self._unsaved = False
        self._commands: dict[str, Callable[[str], object]] = {
            "pick": self._pick, "list": self._list, "search": self._search, "detect": self._detect,
            "create": self._create, "copy": self._copy, "edit": self._edit, "import": self._import,
            "keys": self._keys, "test": self._test, "line": self._set_line, "show": self._show,
            "delete": self._delete, "save": self._save, "help": lambda _: talk.say(_HELP),
        }  # fmt: skip

    def run(self) -> None:
        talk = self._talk
        talk.capitals = True
        talk.say("CONFIG for ROBOTS")
        with contextlib.suppress(Back):
            talk.capitals = not talk.confirm(
                "Does this screen have lower case", "If unsure, say no."
            )
        talk.say("Return takes the answer in brackets. ? explains, BACK goes back.\n" + _HELP)
        while True:
            default = "save" if self._unsaved else "quit" if self._terminal else "pick"
            try:
                command, argument = talk.ask("Command", _HELP, self._parse_command, default)
                command = command or default
                if command != "quit":
                    self._commands[command](argument)
                elif not self._unsaved or talk.confirm(
                    "Quit without saving", "SAVE stores your changes.", "no"
                ):
                    return
            except Back:
                continue
            except CrtError as error:
                if talk.wire and isinstance(error, LineError):
                    raise
                talk.say(str(error))

    def _parse_command(self, text: str) -> tuple[str, str]:
        word, _, argument = text.partition(" ")
        if text and user_library.stored_file(text):
            return "pick", text
        return word and one_of(word, [*self._commands, "quit"]), argument.strip()

    def _find(self, name: str) -> Description:
        """The terminal named, or else one that the user is asked for."""

        def convert(text: str) -> Description | None:
            if text.lower() == "list":
                self._list("")
                return None
            return settings.find_terminal(text) if text else self._terminal

        found = settings.find_terminal(name) if name else None
        while found is None:
            found = self._talk.ask(
                "Terminal", _WHICH, convert, self._terminal.name if self._terminal else ""
            )
        return found

    def _current(self, name: str) -> Description:
        return self._terminal if self._terminal and not name else self._find(name)

    def _adopt(self, description: Description) -> None:
        self._terminal, self._unsaved = description, True

    def _target(self) -> Target | None:
        if self._talk.wire:
            return Target(wire=self._talk.wire)
        return Target(self._line) if self._line or (os.isatty(0) and os.isatty(1)) else None

    def _required_target(self) -> Target:
        if target := self._target():
            return target
        raise CrtError("There is no screen to use: answers are piped. Choose a port with LINE.")

    def _list(self, word: str) -> None:
        self._talk.say(
            "\n".join(user_library.listing(word)) or "None matches; IMPORT reaches terminfo."
        )

    def _search(self, word: str) -> None:
        self._list(word or self._talk.ask("Search for", "Part of a name or a maker.", str))

    def _pick(self, name: str) -> None:
        while True:
            found = self._find(name)
            self._talk.say(f"{found.title or found.name}. {found.notes}")
            name = ""
            with contextlib.suppress(Back):
                self._line = ask_line(self._talk, self._line or self._saved_line)
                self._adopt(found)
                if self._talk.confirm("Save", "Stores the terminal and the line for the game."):
                    self._talk.say(choices.use(found, self._line))
                    self._unsaved = False
                return

    def _set_line(self, _: str) -> None:
        self._line, self._unsaved = ask_line(self._talk, self._line or self._saved_line), True

    def _describe(self, draft: Draft) -> None:
        interview(self._talk, draft)
        while True:
            self._adopt(draft.build())
            with contextlib.suppress(Back):
                self._keys("")
                break
            interview(self._talk, draft, from_last=True)
        self._talk.say("Next, TEST it on the screen, and SAVE it.")

    def _create(self, _: str) -> None:
        self._describe(Draft())

    def _copy(self, name: str) -> None:
        original = self._find(name)
        draft = Draft(replace(original, name=f"my-{original.name}"[:64], aliases=()))
        interview(self._talk, draft, ("name", "title"))
        self._adopt(draft.build())
        self._talk.say("Next, EDIT it, TEST it, and SAVE it.")

    def _edit(self, name: str) -> None:
        self._describe(Draft(self._current(name)))

    def _import(self, source: str) -> None:
        talk = self._talk
        source = source or talk.ask(
            "Terminfo name, or source file", "Such as wy85, or /etc/termcap.", str
        )
        entry = ""
        if os.path.isfile(source):
            entry = talk.ask("Entry", "Its name, if the file holds several.", str, "the only one")
        self._adopt(found := user_library.imported(source, entry or None))
        talk.say(f"Imported {found.name}. Next, TEST it, and SAVE it.")

    def _keys(self, name: str) -> None:
        draft = Draft(self._current(name))
        with self._target() or contextlib.nullcontext() as target:
            learn_keys(self._talk, draft, target)
        self._adopt(draft.build())

    def _test(self, name: str) -> None:
        tested = self._current(name)
        draft = Draft(tested)
        with self._required_target() as target:
            passed = run_checks(self._talk, draft, target)
        if draft.build() != self._terminal:
            self._adopt(draft.build())
        self._talk.say("Every test passed." if passed else "The test was stopped.")

    def _detect(self, _: str) -> None:
        self._required_target()
        if finding := detect(self._talk, self._line, self._talk.wire):
            self._line = finding.line
            self._adopt(finding.description)

    def _show(self, name: str) -> None:
        self._talk.say(dumps(self._current(name)).rstrip())

    def _delete(self, name: str) -> None:
        name = name or self._talk.ask("Delete which", "One that LIST marks as yours.", str)
        path = user_library.stored_file(name)
        if path is None or not user_library.is_own(path):
            raise CrtError(f"{name} is not one of yours; LIST marks those.")
        if self._talk.confirm(f"Delete {path.stem}", f"Removes {path}.", "no"):
            choices.delete(path)
            self._talk.say("Deleted.")

    def _save(self, name: str) -> None:
        found = self._current(name)
        where = f"on {self._line.port}" if self._line else "on this console"
        if self._talk.confirm(
            f"Use {found.name} {where}", "If not, it is only stored, for --terminal."
        ):
            self._talk.say(choices.use(found, self._line))
        elif not user_library.is_stored(found):
            self._talk.say(user_library.save(found))
        self._terminal, self._unsaved = found, False

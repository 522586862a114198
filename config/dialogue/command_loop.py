"""The `Command?` prompt of the dialogue. Nothing is stored until the user says so."""

import contextlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from robots.crt import CrtError, Description, LineError
from robots.crt.describe.description_file import dumps
from robots.crt.errors import suggest
from robots.crt.opening.lines import LineRequest, saved_line_named, stated_line
from robots.crt.stored import profiles, user_library

from ..stored import choices
from ..stored.exporting import STANDARD_OUTPUT, export_file
from . import interview
from .configurator import Configurator
from .location import Location
from .prompter import BackRequested, Prompter, one_of

_START = """\
Return takes the answer in brackets. ? explains, BACK goes back.
pick    choose a known terminal and its line
new     describe a terminal from its manual
help    list the other commands"""
_HELP = """\
pick    choose a known terminal and its line
list    the known terminals; search WORD finds one
detect  find out what the terminal is
new     describe one; new NAME starts from another
copy    copy one under another name
add     add optional codes, delays or keys
edit    change an answer, as in: edit clear
import  read terminfo or termcap; export writes it
keys    learn its arrow and keypad keys
test    show the test pattern
where   say where it is; line does so for saving
lines   what is saved; name gives a line a name
forget  a line or a profile; profiles lists those
show    print its file; delete removes one of yours
save    test and store the terminal and the line
quit    leave"""
_WHICH = (
    "A name such as vt100 or ADM 3A, a saved line's name, or a file. LIST shows the names. "
    "To just try an old terminal in a modern window, leave and run: cpm-robots --emulate NAME"
)


class _QuitRequested(Exception):  # noqa: N818
    """The user has answered `quit` when asked for a terminal's name."""


class CommandLoop:
    """Reads commands and their arguments, and runs them, until the user quits."""

    def __init__(self, prompter: Prompter, location: Location | None = None) -> None:
        self._prompter = prompter
        self._configurator = configurator = Configurator(prompter, location)
        locate_current = partial(self._current, locate=True)
        self._commands: dict[str, Callable[[str], object]] = {
            "pick": self._pick,
            "list": self._list,
            "search": self._search,
            "detect": lambda _: configurator.detect(),
            "new": self._new,
            "create": self._new,
            "add": lambda name: configurator.add(locate_current(name)),
            "copy": lambda name: configurator.copy(self._find(name)),
            "edit": self._edit,
            "import": self._import,
            "export": self._export,
            "keys": lambda name: configurator.keys(locate_current(name)),
            "quick": lambda name: configurator.test(locate_current(name)),
            "test": lambda name: configurator.test(locate_current(name)),
            "where": lambda _: configurator.locate(configurator.description),
            "line": lambda _: configurator.set_line(),
            "lines": lambda _: prompter.say(choices.listing()),
            "profiles": lambda _: prompter.say(profiles.listing()),
            "name": configurator.name_line,
            "forget": self._forget,
            "show": lambda name: prompter.page("Description", dumps(self._current(name)).rstrip()),
            "delete": self._delete,
            "save": lambda name: configurator.save(self._current(name)),
            "help": lambda _: prompter.say(_HELP),
        }

    def run(self) -> None:
        prompter = self._prompter
        prompter.capitals = not (prompter.screen and prompter.screen.lower_case)
        prompter.say("CONFIG for ROBOTS")
        if not prompter.screen:
            with contextlib.suppress(BackRequested):
                question = "Does this screen have lower case"
                prompter.capitals = not prompter.confirm(question, "If unsure, say no.")
        prompter.say(_START)
        while True:
            default = "quit" if self._configurator.description else "pick"
            if self._configurator.unsaved:
                default = "save"
            try:
                command, argument = prompter.ask("Command", _HELP, self._parse_command, default)
                command = command or default
                if command != "quit":
                    with contextlib.suppress(_QuitRequested):
                        self._commands[command](argument)
                        continue
                if not self._configurator.unsaved or prompter.confirm(
                    "Quit without saving", "SAVE stores your changes.", "no"
                ):
                    return
            except BackRequested:
                continue
            except CrtError as error:
                if prompter.terminal and isinstance(error, LineError):
                    raise
                prompter.say(str(error))

    def _parse_command(self, text: str) -> tuple[str, str]:
        word, _, argument = text.partition(" ")
        if text and user_library.stored_file(text):
            return "pick", text
        return word and self._command(word.lower()), argument.strip()

    def _command(self, word: str) -> str:
        names = [*self._commands, "quit"]
        if not any(name.startswith(word) for name in names):
            hint = suggest(word, names) or " HELP lists them."
            raise CrtError(f"There is no such command.{hint}")
        return one_of(word, names)

    def _find(self, name: str, *, locate: bool = False) -> Description:
        """The description of this name, or with no name, one that the user is asked for.

        A saved line's name stands for its terminal, and with `locate` also sets the location.
        """
        default = self._default_terminal()

        def look_up(text: str) -> Description:
            found = choices.find_terminal(text)
            if locate and not self._prompter.terminal and (saved := saved_line_named(text)):
                self._configurator.location = Location(stated_line(LineRequest(saved.name), found))
            return found

        def convert(text: str) -> Description | None:
            if text.lower() == "list":
                self._list("")
                return None
            try:
                return look_up(text) if text else default
            except CrtError:
                if text.lower() == "quit":
                    raise _QuitRequested from None
                if text.lower() in self._commands:
                    raise CrtError("That is a command; BACK returns to those") from None
                raise

        found = look_up(name) if name else None
        while found is None:
            found = self._prompter.ask("Terminal", _WHICH, convert, default.name if default else "")
        return found

    def _default_terminal(self) -> Description | None:
        """The current description, or else, for a user at this console, the console's own."""
        current, location = self._configurator.description, self._configurator.location
        is_elsewhere = location is not None and (location.line is not None or location.emulator)
        if current or is_elsewhere or self._prompter.terminal:
            return current
        return choices.present_terminal()

    def _current(self, name: str, *, locate: bool = False) -> Description:
        if self._configurator.description and not name:
            return self._configurator.description
        return self._find(name, locate=locate)

    def _list(self, word: str) -> None:
        listing = "\n".join(user_library.listing(word)) if word else user_library.overview()
        self._prompter.page("Terminals", listing or "None matches; IMPORT reaches terminfo.")

    def _search(self, word: str) -> None:
        self._list(word or self._prompter.ask("Search for", "Part of a name or a maker.", str))

    def _pick(self, name: str) -> None:
        while True:
            found = self._find(name, locate=True)
            self._prompter.say(f"{found.title or found.name}. {found.notes}")
            name = ""
            with contextlib.suppress(BackRequested):
                self._configurator.pick(found)
                return

    def _new(self, similar: str) -> None:
        self._configurator.new(choices.find_terminal(similar) if similar else None)

    def _edit(self, request: str) -> None:
        """The request names an answer to change, or else the terminal to edit."""
        if interview.names_an_answer(request) or "=" in request:
            self._configurator.edit(self._current(""), request)
            return
        try:
            description = self._current(request)
        except CrtError:
            if near := interview.nearest(request):
                raise CrtError(f"That is no terminal and no answer.{near}") from None
            raise
        self._configurator.edit(description)

    def _import(self, source: str) -> None:
        prompter = self._prompter
        source = source or prompter.ask(
            "Terminfo name, or source file", "Such as wy85, or /etc/termcap.", str
        )
        entry = ""
        if os.path.isfile(source):
            explanation = "Its name, if the file holds several."
            entry = prompter.ask("Entry", explanation, str, "the only one")
        found = self._configurator.adopt(
            user_library.imported(source, entry or None), untested=True
        )
        prompter.say(f"Imported {found.name}. SAVE tests it and stores it.")

    def _export(self, name: str) -> None:
        found = self._current(name)
        default = f"{found.name}.ti"

        def write(text: str) -> str:
            path = Path(os.path.expanduser(text or default))
            if path == STANDARD_OUTPUT or not str(path).isprintable():
                raise CrtError(f"Name a file, such as {default}")
            return export_file(found, None, path, saved_line_named(name) if name else None)

        explanation = "It is written as terminfo, or as termcap if its name ends in .termcap."
        self._prompter.say(self._prompter.ask("To which file", explanation, write, default))

    def _delete(self, name: str) -> None:
        name = name or self._prompter.ask("Delete which", "One that LIST marks as yours.", str)
        path = user_library.stored_file(name)
        if path is None and saved_line_named(name):
            raise CrtError(f"{name} is a saved line, not a terminal; FORGET removes a line.")
        if path is None or not user_library.is_own(path):
            raise CrtError(f"{name} is not one of yours; LIST marks those.")
        if warning := choices.deletion_warning(path):
            self._prompter.say(warning)
        if self._prompter.confirm(f"Delete {path.stem}", f"Removes {path}.", "no"):
            choices.delete(path)
            self._prompter.say("Deleted.")

    def _forget(self, which: str) -> None:
        if not which:
            self._prompter.say(choices.listing())
            if profiles.load():
                self._prompter.say(f"Profiles:\n{profiles.listing()}")
            explanation = "A line's name or port, CONSOLE, or PROFILE and its name."
            which = self._prompter.ask("Forget which", explanation, str)
        self._prompter.say(choices.forget(which))

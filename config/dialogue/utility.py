"""The interactive utility. Nothing is stored until the user says so."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from robots.cli.lines import line_called
from robots.crt import CrtError, Description, LineError
from robots.crt.describe.description_file import dumps
from robots.crt.errors import suggest

from ..stored import choices, user_library
from ..stored.exporting import STANDARD_OUTPUT, export_file
from . import editing, families
from .places import Place, on_port
from .prompter import Back, Prompter, one_of
from .workbench import Workbench

_HELP = """\
pick    choose a terminal and its line, and save
list    the known terminals; search WORD finds one
detect  find out what the terminal is
new     describe one by what it is like, and save
create  describe one from nothing; copy copies one
edit    change an answer, as in: edit clear
import  read terminfo or termcap; export writes it
keys    learn its arrow and keypad keys
quick   try it in one pattern; test, one by one
where   say where it is; line sets a port alone
lines   what is saved; name or forget a line
show    print its file; delete removes one of yours
save    store the terminal and the line
quit    leave"""
_WHICH = "A name such as vt100 or ADM 3A, a saved line's name, or a file. LIST shows the names."
_FAVOURED = ("quit", "line", "edit")  # where a beginning fits QUICK, LINES or EXPORT too


class _Quit(Exception):  # noqa: N818
    """The user typed `quit` for a terminal's name."""


class Utility:
    def __init__(self, prompter: Prompter, place: Place | None = None) -> None:
        self._prompter = prompter
        self._bench = bench = Workbench(prompter, place)
        self._commands: dict[str, Callable[[str], object]] = {
            "pick": self._pick,
            "list": self._list,
            "search": self._search,
            "detect": lambda _: bench.detect(),
            "new": self._new,
            "create": lambda _: bench.create(),
            "copy": lambda name: bench.copy(self._find(name)),
            "edit": self._edit,
            "import": self._import,
            "export": self._export,
            "keys": lambda name: bench.keys(self._current(name, go_there=True)),
            "quick": lambda name: bench.test(self._current(name, go_there=True), quick=True),
            "test": lambda name: bench.test(self._current(name, go_there=True)),
            "where": lambda _: bench.set_place(),
            "line": lambda _: bench.set_line(),
            "lines": lambda _: prompter.say("\n".join(choices.listing())),
            "name": bench.name_line,
            "forget": self._forget,
            "show": self._show,
            "delete": self._delete,
            "save": lambda name: bench.save(self._current(name)),
            "help": lambda _: prompter.say(_HELP),
        }

    def run(self) -> None:
        prompter = self._prompter
        prompter.capitals = True
        prompter.say("CONFIG for ROBOTS")
        with contextlib.suppress(Back):
            prompter.capitals = not prompter.confirm(
                "Does this screen have lower case", "If unsure, say no."
            )
        prompter.say("Return takes the answer in brackets. ? explains, BACK goes back.\n" + _HELP)
        while True:
            default = "save" if self._bench.unsaved else "quit" if self._bench.terminal else "pick"
            try:
                command, argument = prompter.ask("Command", _HELP, self._parse_command, default)
                command = command or default
                if command != "quit":
                    with contextlib.suppress(_Quit):
                        self._commands[command](argument)
                        continue
                if not self._bench.unsaved or prompter.confirm(
                    "Quit without saving", "SAVE stores your changes.", "no"
                ):
                    return
            except Back:
                continue
            except CrtError as error:
                if prompter.raw_terminal and isinstance(error, LineError):
                    raise
                prompter.say(str(error))

    def _parse_command(self, text: str) -> tuple[str, str]:
        word, _, argument = text.partition(" ")
        if text and user_library.stored_file(text):
            return "pick", text
        return word and self._command(word.lower()), argument.strip()

    def _command(self, word: str) -> str:
        names = [*self._commands, "quit"]
        begun = [name for name in names if name.startswith(word)]
        if not begun:
            raise CrtError(
                f"There is no such command.{suggest(word, names) or ' HELP lists them.'}"
            )
        favoured = [name for name in begun if name in _FAVOURED]
        return favoured[0] if favoured and len(begun) == 2 else one_of(word, names)

    def _find(self, name: str, *, go_there: bool = False) -> Description:
        """The terminal named, or else one that the user is asked for.

        A line's name stands for its terminal, and with `go_there` for its place too.
        """

        def look_up(text: str) -> Description:
            found = choices.find_terminal(text)
            if go_there and not self._prompter.raw_terminal and (saved := line_called(text)):
                self._bench.place = on_port(saved.name, found)
            return found

        def convert(text: str) -> Description | None:
            if text.lower() == "list":
                self._list("")
                return None
            try:
                return look_up(text) if text else self._bench.terminal
            except CrtError:
                if text.lower() == "quit":
                    raise _Quit from None
                if text.lower() in self._commands:
                    raise CrtError("That is a command; BACK returns to those") from None
                raise

        found = look_up(name) if name else None
        while found is None:
            found = self._prompter.ask(
                "Terminal",
                _WHICH,
                convert,
                self._bench.terminal.name if self._bench.terminal else "",
            )
        return found

    def _current(self, name: str, *, go_there: bool = False) -> Description:
        if self._bench.terminal and not name:
            return self._bench.terminal
        return self._find(name, go_there=go_there)

    def _list(self, word: str) -> None:
        self._prompter.say(
            "\n".join(user_library.listing(word)) or "None matches; IMPORT reaches terminfo."
        )

    def _search(self, word: str) -> None:
        self._list(word or self._prompter.ask("Search for", "Part of a name or a maker.", str))

    def _pick(self, name: str) -> None:
        while True:
            found = self._find(name, go_there=True)
            self._prompter.say(f"{found.title or found.name}. {found.notes}")
            name = ""
            with contextlib.suppress(Back):
                self._bench.pick(found)
                return

    def _new(self, name: str) -> None:
        self._bench.new(
            choices.find_terminal(name) if name else families.ask_relation(self._prompter)
        )

    def _edit(self, request: str) -> None:
        """The request names an answer to change, or else the terminal to edit."""
        if editing.names_an_answer(request) or "=" in request:
            self._bench.edit(self._current(""), request)
            return
        try:
            terminal = self._current(request)
        except CrtError:
            if near := editing.nearest(request):
                raise CrtError(f"That is no terminal and no answer.{near}") from None
            raise
        self._bench.edit(terminal)

    def _import(self, source: str) -> None:
        prompter = self._prompter
        source = source or prompter.ask(
            "Terminfo name, or source file", "Such as wy85, or /etc/termcap.", str
        )
        entry = ""
        if os.path.isfile(source):
            entry = prompter.ask(
                "Entry", "Its name, if the file holds several.", str, "the only one"
            )
        self._bench.adopt(found := user_library.imported(source, entry or None))
        prompter.say(f"Imported {found.name}. Next, TEST it, and SAVE it.")

    def _export(self, name: str) -> None:
        found = self._current(name)
        default = f"{found.name}.ti"

        def write(text: str) -> str:
            path = Path(os.path.expanduser(text or default))
            if path == STANDARD_OUTPUT or not str(path).isprintable():
                raise CrtError(f"Name a file, such as {default}")
            return export_file(found, None, path, line_called(name) if name else None)

        explanation = "It is written as terminfo, or as termcap if its name ends in .termcap."
        self._prompter.say(self._prompter.ask("To which file", explanation, write, default))

    def _show(self, name: str) -> None:
        self._prompter.say(dumps(self._current(name)).rstrip())

    def _delete(self, name: str) -> None:
        name = name or self._prompter.ask("Delete which", "One that LIST marks as yours.", str)
        path = user_library.stored_file(name)
        if path is None and line_called(name):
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
            self._prompter.say("\n".join(choices.listing()))
            which = self._prompter.ask("Forget which", "A line's name or port, or CONSOLE.", str)
        self._prompter.say(choices.forget(which))

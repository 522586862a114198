"""Which terminal is on which line or console: saving, listing and forgetting that."""

import os
from dataclasses import replace
from pathlib import Path

from robots.crt import CrtError, Description, Line
from robots.crt.describe.library import describe_console, find_file
from robots.crt.errors import suggest
from robots.crt.links.host import system
from robots.crt.opening.lines import saved_line_named, use_command
from robots.crt.stored import profiles, settings, user_library
from robots.crt.stored.files import edit_lock
from robots.crt.stored.folders import terminals_folder
from robots.crt.stored.settings import SavedLine

CONSOLE = "console"


def _term() -> str:
    return os.environ.get("TERM", "")


def console_description() -> Description | None:
    """What $TERM says that this window is, whatever was chosen for it."""
    try:
        return describe_console([terminals_folder()])
    except CrtError:
        return None


def present_terminal() -> Description | None:
    """What $TERM names, unless the user has overruled that with a terminal of other codes."""
    try:
        chosen = settings.console_terminal()
    except CrtError:
        return console_description()
    return chosen if would_garble(chosen) else console_description() or chosen


def would_garble(description: Description) -> bool:
    """Whether this window addresses its cursor in another way than `description`."""
    window = console_description()
    return window is not None and _sample_address(window) != _sample_address(description)


def console_warning(description: Description, given_name: str = "") -> str:
    """A warning, if `description` would garble this window, or leave its colour or mouse unused.

    `given_name` is the name or path by which the user asked for it.
    """
    window = console_description()
    if window is None:
        return ""
    if would_garble(description):
        harm = f"The codes of {description.name} would garble it."
    elif lost := _lost_features(window, description):
        harm = f"As {description.name}, the games would lose {' and '.join(lost)}."
    else:
        return ""
    emulate = f"cpm-robots --emulate {system.quote(given_name or description.name)}"
    return f"TERM says that this screen is {window.name}.\n{harm}\nTo just try it: {emulate}"


def _lost_features(window: Description, description: Description) -> list[str]:
    lost = []
    if "colour" in window.output:
        if "colour" not in description.output:
            lost.append("their colour")
        elif description.colours < window.colours:
            lost.append(f"all but {description.colours} colours")
    if "mouse_on" in window.output and "mouse_on" not in description.output:
        lost.append("the mouse")
    return lost


def _sample_address(description: Description) -> bytes:
    return description.template("address").expand(13, 19)


def find_terminal(name: str) -> Description:
    """The terminal of this name, or else the one on the saved line of this name."""
    try:
        return settings.find_terminal(name)
    except CrtError:
        if (saved := saved_line_named(name)) is None:
            raise
    if not saved.terminal:
        raise CrtError(f"the line {saved.name} has no terminal; run: {use_command(saved)}")
    return settings.find_terminal(saved.terminal)


def users(terminal: str) -> list[str]:
    """The lines and consoles for which this terminal is chosen."""
    saved = settings.load()
    consoles = (term for term, name in saved.consoles.items() if name == terminal)
    return [
        *(f"the line {each.label}" for each in saved.lines_of(terminal)),
        *(f"consoles where TERM is {term or 'not set'}" for term in consoles),
    ]


def is_in_use(description: Description, line: Line) -> bool:
    """Whether this line is saved already, with these settings and this terminal."""
    old = settings.load().find_line(line.port)
    if old is None or old.terminal != description.name:
        return False
    return replace(old.line, port=line.port) == line


def replaced(description: Description, line: Line | None, verb: str) -> str:
    """A sentence that says what this choice replaces, as in "lab was vt52 at 9600 baud"."""
    saved = settings.load()
    if line is None:
        chosen = saved.consoles.get(_term(), description.name)
        return "" if chosen == description.name else f"The choice for this console {verb} {chosen}."
    old = saved.find_line(line.port)
    if old is None or is_in_use(description, line):
        return ""
    how = f"at {old.line.baud} baud, {old.line.framing}, flow {old.line.flow}"
    return f"{old.label} {verb} {old.terminal or 'saved'} {how}."


@edit_lock()
def use(description: Description, line: Line | None, name: str = "") -> str:
    """Choose this terminal for `line`, or else for the present $TERM. Returns a report."""
    saved = settings.load()
    was = replaced(description, line, "was")
    if line:
        line = replace(line, port=settings.absolute_port(line.port))
        old = saved.find_line(line.port)
        if old and old.name and name and not old.is_named(name):
            was = f"{was} {old.name} is now called {name}.".lstrip()
        saved = saved.with_line(SavedLine(line, description.name, name))
        play = "Play with: cpm-robots --serial"
        if len(saved.lines) > 1 or saved.lines[-1].name:
            play += f", or --port {system.quote(saved.lines[-1].label)}"
        outcome = [f"Using {description.name} on {line}.", play, description.notes]
    else:
        saved = saved._replace(consoles={**saved.consoles, _term(): description.name})
        outcome = [
            f"Using {description.name} wherever TERM is {_term() or 'not set'}.",
            "Play with: cpm-robots",
            f"Undo with: cpm-robots-config forget {CONSOLE}",
        ]
    stored = "" if user_library.is_stored(description) else user_library.save(description)
    _save_after(stored, saved)
    return "\n".join(filter(None, (stored, was, *outcome)))


def _save_after(done: str, saved: settings.Settings) -> None:
    """Save the settings. If that fails, the error also reports what was `done` before it."""
    try:
        settings.save(saved)
    except CrtError as error:
        if not done:
            raise
        failure = str(error).replace("nothing was", "nothing else was")
        raise CrtError(f"{failure}\n{done}") from None


def listing() -> str:
    saved, rows = settings.load(), []
    for each in saved.lines:
        name = f"{each.name}: " if each.name else ""
        last = " (--serial)" if each is saved.lines[-1] else ""
        rows.append(f"{name}{each.terminal or 'no terminal'} on {each.line}{last}")
    for term, terminal in saved.consoles.items():
        here = " (this console)" if term == _term() else ""
        rows.append(f"{terminal} wherever TERM is {term or 'not set'}{here}")
    return "\n".join(rows) or "No line is saved, and no terminal is chosen for a console."


@edit_lock()
def forget(which: str) -> str:
    """Forget a line, by its name or port, or a console's choice, by `console` or its $TERM.

    Any other name is a profile's. `profile NAME` means the profile even if a line has that name.
    """
    kind, _, name = which.partition(" ")
    if kind.lower() == "profile" and name:
        return profiles.forget(name.strip())
    saved = settings.load()
    if found := saved.find_line(which):
        settings.save(saved._replace(lines=tuple(e for e in saved.lines if e is not found)))
        return f"Forgot {found.terminal or 'the line'} on {found.line}."
    term = _term() if which.lower() == CONSOLE else which
    if term in saved.consoles:
        others = {key: name for key, name in saved.consoles.items() if key != term}
        settings.save(saved._replace(consoles=others))
        return f"Forgot {saved.consoles[term]} for consoles where TERM is {term or 'not set'}."
    if which.lower() == CONSOLE:
        return "No terminal is chosen for this console; it goes by TERM."
    if which.lower() in (names := list(profiles.load())):
        return profiles.forget(which)
    known = [CONSOLE, *saved.consoles, *(each.label for each in saved.lines), *names]
    raise CrtError(
        f"nothing is saved for {which[:64]}.{suggest(which, known)}\n"
        "The command 'lines' lists what is."
        + (f" The profiles are {', '.join(sorted(names))}." if names else "")
    )


@edit_lock()
def name_line(port: str, name: str) -> None:
    """Give a saved line a name, or with "" take it away."""
    saved = settings.load()
    if (found := saved.find_line(port)) is None:
        raise CrtError(f"the line on {port} is no longer saved; SAVE it first")
    lines = tuple(each._replace(name=name) if each is found else each for each in saved.lines)
    settings.check_names(lines)
    settings.save(saved._replace(lines=lines))


def deletion_warning(path: Path) -> str:
    """What deleting a description does to the lines and consoles that use it.

    Raises CrtError if a line would be left without a terminal.
    """
    name = path.stem
    if not (using := users(name)):
        return ""
    warning = f"{name} is in use on {' and '.join(using)}."
    if bundled := find_file(name):
        return f"{warning} The bundled {bundled.stem} would take its place."
    if settings.load().lines_of(name):
        raise CrtError(f"{warning} First PICK another terminal for each line, or FORGET the line.")
    return f"{warning} Without it, they go by TERM."


@edit_lock()
def delete(path: Path) -> None:
    """Remove a description of the user's, and any console's choice that would point at nothing."""
    deletion_warning(path)  # Another process may have put it on a line meanwhile.
    saved, gone = settings.load(), path.stem
    try:
        path.unlink()
    except OSError as error:
        raise CrtError(f"cannot delete {path}: {error.strerror}") from None
    consoles = {term: name for term, name in saved.consoles.items() if name != gone}
    if consoles != saved.consoles and user_library.stored_file(gone) is None:
        _save_after(f"Deleted {path}.", saved._replace(consoles=consoles))

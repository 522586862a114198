"""Which feature tests also run in process, and which tests are quick.

Both are read from a test's source, with that of its helpers and its own file's fixtures, so a new
test needs no mark. Where that misjudges, the marks `real_only` and `slow` overrule it.
"""

import functools
import inspect
import math
import re
from pathlib import Path

_TESTS = Path(__file__).parents[1]
_SOURCES = str(_TESTS), str(_TESTS.parent / "bench")
_SUPPORT = str(_TESTS / "support"), str(_TESTS / "conftest.py")
_SERVER = "unchecked_harness"  # the fixture with real sockets, ptys and workers
_QUICK_CASES = 2

_STARTS_A_COMMAND = re.compile(r"\b(console|serial|anywhere|screens)\b|(?<![.\w])run\(")
_STARTS_A_PROCESS = re.compile(
    r"\b(subprocess|multiprocessing|ncurses_term)\b|(?<![.\w])(run|need|screens)\("
)
_NEEDS_THE_SYSTEM = re.compile(
    r"""
      \b(subprocess|socket|threading|signal|termios|fcntl|BIN|sys\.executable)\b
    | \b(tmux|over_socket|autoplay)\b | ://    # other screens and links; a pool of processes
    | \bneed\( | \bscreens\((?!\))             # a tool; a screen that is not pyte
    | \.(master|slave|hang_up|start)\b         # the pty itself
    | \.process\b(?!\.(stdout|stderr|poll)\b)  # signals, pids and standard input
    | \.start_console\((?!\s*"cpm-robots"|.*--emulate)  # the console's line editing
    | /dev/(std|fd|tty\b)
    """,
    re.VERBOSE,
)


def is_feature(node):
    return _TESTS / "features" in node.path.parents


def can_run(item):
    """False for the in-process variant of a test that has no use for one."""
    if not _parameters(item).get("in_process"):
        return True
    if _parameters(item).get("anywhere", "console") != "console":
        return False  # Once is enough; the other screens are there for being real.
    text = _text(item)
    return bool(
        _STARTS_A_COMMAND.search(text)
        and not _NEEDS_THE_SYSTEM.search(text)
        and not item.get_closest_marker("real_only")
    )


def quick_ones(items):
    """Of a test's cases, a feature test keeps all and any other only its first and a middle one."""
    by_test = {}
    for item in filter(_is_quick, items):
        by_test.setdefault(item.function, []).append(item)
    for cases in by_test.values():
        step = 1 if is_feature(cases[0]) else math.ceil(len(cases) / _QUICK_CASES)
        yield from cases[::step]


def _is_quick(item):
    if item.get_closest_marker("slow") or _SERVER in item.fixturenames:
        return False
    if is_feature(item) and _STARTS_A_COMMAND.search(_text(item)):
        return _parameters(item)["in_process"]
    return "screens" not in item.fixturenames and not _STARTS_A_PROCESS.search(_text(item))


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


def _text(item):
    """All that says what a test does. A parameter may name a fixture, or hold a command."""
    words = [value for value in _parameters(item).values() if isinstance(value, str | tuple)]
    fixtures = [getattr(item.module, name, None) for name in (*item.fixturenames, *map(str, words))]
    found = set()
    for start in (item.function, *fixtures):
        _gather(start, found)
    return "\n".join([*map(_source, found), *map(str, words)])


def _gather(thing, found):
    """Add a function or class of the tests' own, and those that it names."""
    if not callable(thing):
        return
    thing = inspect.unwrap(thing)
    if inspect.isclass(thing):
        for method in vars(thing).values():
            if inspect.isfunction(method):
                _gather(method, found)
    elif inspect.isfunction(thing) and thing not in found:
        path = thing.__code__.co_filename
        if path.startswith(_SOURCES) and not path.startswith(_SUPPORT):
            found.add(thing)
            for name in _names(thing):
                _gather(thing.__globals__.get(name), found)


@functools.cache
def _names(function):
    return set(re.findall(r"\w+", _source(function)))


@functools.cache
def _source(function):
    """From the `def` on: one parameter's needs are not those of the others."""
    source = inspect.getsource(function)
    return source[source.find("def ") :]

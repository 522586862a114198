"""Exports, judged by ncurses: tic compiles them, tput expands them, and curses draws from them."""

import os
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from bench import terminfo
from robots.crt import CrtError, Description, find
from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT
from robots.crt.describe.description_file import load
from robots.crt.describe.export import export
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import source_entry, system_entry
from robots.crt.emulator.emulator import Emulator
from tests.support.screens import need, run

BUNDLED = [path.stem for path in files()]
BEYOND_TERMCAP = ("c108",)  # Its % codes cannot express the address.
PLUS_32 = b"\x1b=%p1%{32}%+%c%p2%{32}%+%c"
VALUES = [(0, 0), (5, 41), (9, 30), (10, 31), (23, 79)]
COLOURS = [(n, 1) for n in range(256)]
PALETTE = ("colour", "background")


def by_hand(name, *, output=(), **facts):
    return Description(name=name, output={"address": PLUS_32, **dict(output)}, **facts)


BY_HAND = [
    by_hand("bare"),
    by_hand("feeds", output={"scroll_up": b"\n"}, delays={"address": 2}),
    by_hand("erases", output={"erase_below": b"\x1bY"}, auto_wrap=False),
    by_hand("stays", output={"clear": b"\x1a"}, clear_homes=False, delays={"clear": 3}),
    by_hand("binary", output={"address": b"\x10%p2%c%p1%c", "clear": b"\x0c"}, fill=b"\x7f"),
    by_hand("pauses", output={"clear": b"\x1b\x80"}, fill=b"", delays={"clear": 5}),
    by_hand(
        "cookies",
        output={"clear": b"\x1a", "highlight": b"\x1bG4", "plain": b"\x1bG0"},
        attribute_cells=1,
    ),
    by_hand(
        "odd",
        title="Caf\xe9, a|b: \\^",
        notes="50%^2, \\ ${x}",
        aliases=("two words", "b"),
        lower_case=False,
        unprintable=b"~`",
        output={"clear": b"\x1b\0", "bell": b"\x1b%\x01,:\\^ ", "home": b"\x1b "},
        keys={"up": (b"\x1b,", b"\x1b "), "keypad_1": (b"\x1b\0",)},
    ),
]


def behaviour(description, names=None):
    """What each string sends, since tic respells constants."""
    return {
        name: [
            description.template(name).expand(*values, 7, fill=bytes)
            for values in (COLOURS[: description.colours] if name in PALETTE else VALUES)
        ]
        for name in names or description.output
    }


def exported(tmp_path, description, form):
    path = tmp_path / form
    path.write_text(export(description, form).source, "ascii")
    return path


def install(tmp_path, description, form):
    compiled = run(need("tic"), "-x", "-o", tmp_path, exported(tmp_path, description, form))
    assert (compiled.returncode, compiled.stderr) == (0, "")
    return {"TERMINFO": str(tmp_path), "TERM": description.name}


def check_round_trips(tmp_path, description):
    found = source_entry(exported(tmp_path, description, "terminfo"))
    assert behaviour(found) == behaviour(description)
    assert replace(found, output=description.output) == description

    try:
        limits = " ".join(export(description, "termcap").limits)
    except CrtError as error:
        assert "cannot express the address" in str(error)
        return False
    found = source_entry(exported(tmp_path, description, "termcap"))
    for fact in ("rows", "columns", "auto_wrap", "xon_xoff", "attribute_cells", "fill"):
        assert getattr(found, fact) == getattr(description, fact)
    excused = {"insert_character"} if "insert_on" in description.output else set()
    excused |= set() if description.clear_homes else {"clear"}
    excused |= {"colour", "background"} if "eight colours" in limits else set()
    excused |= {name for name, string in description.output.items() if b"\0" in string}
    excused |= set(limits.replace(",", " ").replace(".", " ").split())
    held = description.output.keys() - excused | {"address"}
    assert behaviour(found, held) == behaviour(description, held)
    for name in held:
        assert found.delays.get(name, 0) == pytest.approx(description.delays.get(name, 0), abs=0.1)
    return True


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.exhaustive_except(
    "vt100", "adm3a", "hz1500", "tvi950", "wy60", "d200", "xterm-256color", "regent60"
)
def test_bundled_terminals_come_back(tmp_path, name):
    need("tic")
    assert check_round_trips(tmp_path, find(name)) == (name not in BEYOND_TERMCAP)


@pytest.mark.parametrize("description", BY_HAND, ids=lambda each: each.name)
@pytest.mark.slow
def test_terminals_described_by_hand_come_back(tmp_path, description):
    need("tic")
    assert check_round_trips(tmp_path, description)


@pytest.mark.exhaustive
def test_a_sample_of_terminfo_comes_back(tmp_path, ncurses_term):
    in_termcap = 0
    for name in random.Random(1).sample(terminfo.entry_names(), 150):
        try:
            description = system_entry(name)
        except CrtError:
            continue
        in_termcap += check_round_trips(tmp_path, description)
    assert in_termcap > 100


@pytest.mark.parametrize(
    ("name", "form"),
    [(name, "terminfo") for name in BUNDLED]
    + [(name, "termcap") for name in BUNDLED if name not in BEYOND_TERMCAP],
)
@pytest.mark.exhaustive_except("vt100-*", "adm3a-*", "hz1500-*", "tvi950-*", "wy60-*", "xterm-*")
def test_tput_gives_our_bytes(tmp_path, name, form):
    description = find(name)
    environment = {**os.environ, **install(tmp_path, description, form)}
    script, wanted = "", b""
    left_out = {*ATTRIBUTES, "plain"} if description.attribute_cells else set()
    left_out |= {"insert_character"} if "insert_on" in description.output else set()
    if name in ("hz1500", "i400", "sb2") and form == "termcap":
        assert "ncurses misreads" in " ".join(export(description, form).limits)
        left_out.add("address")
    for ours in description.output:
        capability, parameters, _ = OUTPUT[ours]
        if capability and ours not in left_out:
            for values in [(5, 7), (1, 41)] if parameters else [()]:
                values = values[:parameters]
                script += f"{capability.replace('is2', 'smcup')} {' '.join(map(str, values))}\n"
                wanted += description.template(ours).expand(*values)
    tput = subprocess.run(
        [need("tput"), "-S"], input=script.encode(), capture_output=True, env=environment
    )
    assert tput.stdout.replace(description.fill, b"") == wanted


CURSES = """
import curses, random, sys
def draw(window):
    dice, (rows, columns) = random.Random(1), window.getmaxyx()
    window.idlok(True)
    window.scrollok(True)
    for turn in range(40):
        for _ in range(8):
            place = dice.randrange(rows - 1), dice.choice([0, dice.randrange(columns - 9)])
            window.addstr(*place, "WORD %d" % turn, dice.choice([0, curses.A_STANDOUT]))
        window.move(dice.randrange(rows - 2), 2)
        dice.choice([window.deleteln, window.delch, window.clrtoeol, window.scroll])()
        if turn == 20:
            window.clearok(True)
        window.refresh()
    with open(sys.argv[1], "wb") as file:
        file.writelines(window.instr(row, 0) + b"\\n" for row in range(rows))
draw(curses.initscr())
"""


@pytest.mark.parametrize(
    "description",
    [*BY_HAND, *map(find, ("adm3a", "hz1500", "tvi955", "vt52", "vt100", "wy60", "xterm"))],
    ids=lambda each: each.name,
)
@pytest.mark.slow
def test_curses_draws_from_the_export(tmp_path, description):
    drawn = subprocess.run(
        [sys.executable, "-c", CURSES, tmp_path / "meant"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env={**os.environ, **install(tmp_path, description, "terminfo")},
        check=True,
    )
    emulator = Emulator(description)
    emulator.feed(description.template("address").expand(3, 3) + b"LEFT OVER")
    emulator.feed(drawn.stdout)
    assert emulator.frame.lines() == (tmp_path / "meant").read_text().splitlines()


def test_curses_is_given_the_mode_in_which_the_arrows_are_as_named():
    assert r"smkx=\E[?1h" in export(find("vt100")).source
    assert "smkx" not in export(find("vt220")).source


@pytest.mark.parametrize(
    ("name", "form", "limit"),
    [
        ("adm3a-upper", "terminfo", "only capitals"),
        ("hz1510", "terminfo", "addresses hold control characters"),
        ("xterm-256color", "termcap", "first eight colours"),
        ("xterm", "termcap", "mouse_on"),
        ("vt131", "termcap", "even with flow control"),
        ("wy50", "termcap", "end of its string: init"),
    ],
)
def test_what_a_form_cannot_hold_is_said(name, form, limit):
    assert limit in " ".join(export(find(name), form).limits)
    assert export(find("adm3a"), form).limits == []


def test_an_address_that_termcap_cannot_express_is_refused():
    with pytest.raises(CrtError, match="export it as terminfo"):
        export(by_hand("hex", output={"address": b"\x1b%p1%02x%p2%02x"}), "termcap")


@pytest.mark.parametrize("form", ["terminfo", "termcap"])
@pytest.mark.slow
def test_the_command_writes_source_that_says_how_to_install_it(tmp_path, form):
    words, path = ("cpm-robots-config", "export", "ADM 3A", "--format", form), tmp_path / "a b"
    report = run(*words, "-o", path, check=True).stdout
    assert f"'{path}'" in report and "TERM=adm3a" in report
    assert run(*words, check=True).stdout == path.read_text()
    assert "# " + ("    tic -x" if form == "terminfo" else "    export TERMCAP") in path.read_text()
    need("tic")
    run("cpm-robots-config", "import", path, "-o", tmp_path / "back.toml", check=True)
    assert behaviour(load(tmp_path / "back.toml")) == behaviour(find("adm3a"))

"""What a program has selected shows on terminals that lack its colours."""

import random
import re
import shlex
from itertools import groupby
from typing import NamedTuple

import pytest

from robots.crt import Line, Style, find
from robots.crt.draw.abilities import ALL_ABILITIES, Abilities, abilities_of
from robots.crt.draw.painter import Painter
from robots.crt.emulator.emulator import Emulator, modern_description
from robots.crt.pacer import controls_for
from robots.term.selection import SelectionDisplay
from tests.support import vt100 as model
from tests.support.screens import need

REVERSE, BARE = Abilities(reverse=True), Abilities()
BLUE, GREY, DARK, PLAIN = "\x1b[0;37;44m", "\x1b[0;30;47m", "\x1b[0;48;5;238m", "\x1b[m"
BLACK = "\x1b[0;37;40m"


def at(row, column):
    return f"\x1b[{row + 1};{column + 1}H"


def frame_of(text):
    emulator = Emulator(modern_description(), size=(24, 80))
    emulator.feed(text.encode())
    return emulator.snapshot()


def reversed_texts(rows):
    """The text of each reversed run, given each cell's text and whether it is reversed."""
    runs = (run for row in rows for on, run in groupby(row, lambda cell: bool(cell[1])) if on)
    return ["".join(text for text, _ in run).strip() for run in runs]


def highlighted(frame):
    rows = map(frame.row, range(frame.rows))
    return reversed_texts(
        [(text, style & Style.REVERSE) for text, style in zip(*row, strict=True)] for row in rows
    )


def highlighted_on(vt100):
    return reversed_texts(
        [(text, model.REVERSE in cell.attributes) for text, cell in zip(line, row, strict=True)]
        for line, row in zip(vt100.lines(), vt100.cells, strict=True)
    )


def yes_or_no(chosen, edges="┌─┐│└┘"):
    a, across, b, side, c, d = edges
    buttons = "  < Yes >   < No >  ".replace(chosen, BLUE + chosen + GREY)
    inside = [side + text + side for text in (" Erase?".ljust(20), buttons)]
    rows = [a + across * 20 + b, *inside, c + across * 20 + d]
    return frame_of(BLUE + "\x1b[2J" + GREY + "".join(at(n, 9) + r for n, r in enumerate(rows, 8)))


@pytest.mark.parametrize("edges", ["┌─┐│└┘", "+-+|++", "      "])
def test_a_vt100_shows_only_the_chosen_button_reversed_and_a_move_is_cheap(edges):
    controls = controls_for(find("vt100"), Line(baud=9600))
    display, painter = SelectionDisplay(abilities_of(controls)), Painter(controls)
    vt100 = model.VT100()
    for chosen in ("< Yes >", "< No >"):
        painter.show(display.shown(yes_or_no(chosen, edges)))
        data = b""
        while painter.has_work:
            data += painter.step()
        vt100.feed(data)
        assert highlighted_on(vt100) == [chosen]
    assert len(data) < 50


def test_markers_follow_the_chosen_button():
    display = SelectionDisplay(BARE)
    assert "│ *< Yes >*  < No >  │" in display.shown(yes_or_no("< Yes >")).lines()[10]
    assert "│  < Yes >  *< No >* │" in display.shown(yes_or_no("< No >")).lines()[10]


@pytest.mark.parametrize("page", ["", "48;5;234", "47"])
@pytest.mark.parametrize("colour", ["48;5;238", "100", "44", "48;2;40;40;48", "7"])
@pytest.mark.slow
def test_any_other_background_stands_out_from_the_page(page, colour):
    frame = frame_of(f"\x1b[{page}m\x1b[2J a\r\n \x1b[{colour}mb\x1b[0;{page}m\r\n c")
    if (page, colour) == ("47", "7"):
        frame = frame_of("\x1b[30;47m\x1b[2J a\r\n \x1b[7mb\x1b[27m\r\n c")
    assert highlighted(SelectionDisplay(REVERSE).shown(frame)) == ["b"]
    assert SelectionDisplay(BARE).shown(frame).lines()[1].rstrip() == ">b<"


def test_a_colour_terminal_reverses_only_a_background_that_it_would_lose():
    frame = frame_of(f"{DARK}dark{PLAIN}\r\n\r\n{BLUE}blue{PLAIN}")
    eight = SelectionDisplay(Abilities(8, backgrounds=True, reverse=True)).shown(frame)
    assert highlighted(eight) == ["dark"]
    assert eight.row(2) == frame.row(2)
    assert SelectionDisplay(ALL_ABILITIES).shown(frame) is frame


@pytest.mark.parametrize(("line", "most"), [("word " * 15, 23), ("word\x1b[K", 21)])
@pytest.mark.slow
def test_a_selection_can_grow_over_most_of_the_screen(line, most):
    display = SelectionDisplay(REVERSE)
    for count in range(1, most + 1):
        rows = [(DARK if n < count else PLAIN) + line for n in range(23)]
        assert len(highlighted(display.shown(frame_of("\r\n".join(rows))))) == count


@pytest.mark.parametrize("chosen", range(3))
def test_a_pop_up_list_with_no_border_shows_its_chosen_row(chosen):
    rows = (at(n + 2, 5) + (GREY if n == chosen else BLUE) + f" item{n} " for n in range(3))
    assert highlighted(SelectionDisplay(REVERSE).shown(frame_of("".join(rows)))) == [
        f"item{chosen}"
    ]


@pytest.mark.parametrize(("count", "chosen"), [(2, 0), (2, 1), (4, 0), (4, 2), (4, 3)])
def test_a_completion_list_shows_its_black_row_as_chosen(count, chosen):
    rows = (at(n + 2, 5) + (BLACK if n == chosen else BLUE) + f" item{n} " for n in range(count))
    frame = frame_of("".join(rows) + at(1, 8))
    assert highlighted(SelectionDisplay(REVERSE).shown(frame)) == [f"item{chosen}"]
    marked = [line.strip() for line in SelectionDisplay(BARE).shown(frame).lines() if ">" in line]
    assert marked == [f">item{chosen}<"]


@pytest.mark.parametrize("count", [2, 4])
def test_a_menu_of_black_rows_shows_its_coloured_one(count):
    rows = (at(n + 2, 5) + (BLACK if n else BLUE) + f" item{n} " for n in range(count))
    frame = frame_of("".join(rows) + at(2, 6))
    assert highlighted(SelectionDisplay(REVERSE).shown(frame)) == ["item0"]


def test_two_panels_selections_in_one_row_are_both_marked_but_tabs_are_not():
    tabs = f" {BLUE} Main {PLAIN} {GREY} I/O {PLAIN}"
    panels = f" {BLUE} {'PID':14}{PLAIN} {GREY} {'901 root':30}{PLAIN}"
    lines = SelectionDisplay(BARE).shown(frame_of(f"{tabs}{at(5, 0)}{panels}{at(0, 0)}")).lines()
    assert (lines[0].split(), lines[5].split()) == (["Main", "I/O"], [">PID<", ">901", "root<"])


def test_a_tag_stays_out_of_a_long_name_and_shows_beside_the_selection():
    rows = f"│\x1b[93m a long name{BLUE}│    1│", f"│\x1b[93;46m another one│    2{BLUE}│"
    lines = SelectionDisplay(BARE).shown(frame_of(f"{BLUE}\x1b[2J" + "\r\n".join(rows))).lines()
    assert [line.rstrip() for line in lines[:2]] == ["│+a long name│    1│", "│+another one│<   2│"]


def test_selected_empty_lines_show():
    frame = frame_of("one\r\n" + f"{DARK} {PLAIN}\r\n" * 3 + "two")
    assert highlighted(SelectionDisplay(REVERSE).shown(frame)) == [""] * 3
    marked = SelectionDisplay(BARE).shown(frame).lines()[:5]
    assert [line.strip() for line in marked] == ["one", "<", "<", "<", "two"]


def test_a_menu_bar_shows_its_chosen_item():
    frame = frame_of(f"{GREY}\x1b[K File {PLAIN} Edit {GREY} View")
    assert highlighted(SelectionDisplay(REVERSE).shown(frame)) == ["Edit"]


def test_one_coloured_cell_does_not_change_a_monochrome_box():
    box = "".join(f"{at(row, 9)}\x1b[7m│{' ' * 20}│" for row in range(5, 10))
    plain, dotted = frame_of(box), frame_of(box + at(20, 0) + BLUE + "x")
    for frame in (plain, dotted):
        shown = SelectionDisplay(REVERSE).shown(frame)
        assert all(shown.row(row) == plain.row(row) for row in range(20))


def test_every_match_is_marked_however_many_there_are():
    frame = frame_of(f"a \x1b[7mb{PLAIN} c " * 13 * 20)
    assert "".join(SelectionDisplay(BARE).shown(frame).lines()).count(">b") >= 240


def test_a_picture_gets_no_markers():
    frame = frame_of(f"\r\n  {BLUE}▄▄ {PLAIN}    {GREY}   {PLAIN}  art")
    assert SelectionDisplay(BARE).shown(frame).same_as(frame)


def test_of_monochrome_buttons_only_the_bold_one_is_marked():
    rows = " " * 20, f"  {PLAIN}<Yes>\x1b[7m   \x1b[0;1m<No>\x1b[0;7m      ", " " * 20
    frame = frame_of("".join(f"{at(n, 9)}\x1b[7m│{row}│" for n, row in enumerate(rows)))
    assert "│  <Yes>  *<No>*     │" in SelectionDisplay(BARE).shown(frame).lines()[1]


def test_a_tagged_file_is_bold_or_has_a_plus():
    rows = f"│\x1b[93m   Name   {BLUE}│", f"│\x1b[93m apple    {BLUE}│", "│ berry    │"
    frame = frame_of(f"{BLUE}\x1b[2J" + "\r\n".join(rows))
    lines = [line.rstrip() for line in SelectionDisplay(BARE).shown(frame).lines()[:3]]
    assert lines == ["│   Name   │", "│ apple   +│", "│ berry    │"]
    shown = SelectionDisplay(REVERSE).shown(frame)
    assert [shown.cell(row, 2).style for row in (1, 2)] == [Style.BOLD, Style.PLAIN]


def test_a_hidden_cursor_starts_on_the_row_and_not_on_its_heading():
    keys = f"{at(23, 0)}{PLAIN}Enter{DARK}Sort  {PLAIN}Esc{DARK}Cancel\x1b[K"
    frame = frame_of(f"\x1b[?25l{GREY}a long heading\x1b[K{at(3, 0)}{DARK}a row\x1b[K{keys}")
    shown = SelectionDisplay(BARE).shown(frame)
    assert shown.cursor == (3, 0)
    assert shown.row(23) == frame.row(23)


def test_a_pagers_prompt_is_left_alone():
    frame = frame_of("text\r\n\x1b[7m(END)\x1b[m")
    assert SelectionDisplay(BARE).shown(frame).same_as(frame)


def test_a_hidden_cursor_goes_to_what_moved_last():
    display = SelectionDisplay(BARE)
    for row in (3, 4, 4):
        text = f"\x1b[?25l{GREY}a long, long title{at(row, 4)}{DARK}a row{at(20, 0)}"
        shown = display.shown(frame_of(text))
    assert (shown.cursor, shown.cursor_hidden) == ((4, 4), False)


def test_with_no_blank_the_cursor_marks_the_selection_until_the_program_moves_it():
    display, text = SelectionDisplay(BARE), f"{at(5, 0)}{DARK}{'x' * 80}{PLAIN}{at(20, 0)}"
    assert display.shown(frame_of(text)).cursor == (5, 0)
    assert display.shown(frame_of(text + "typed")).cursor == (20, 5)


@pytest.mark.parametrize("abilities", [BARE, REVERSE, Abilities(8, backgrounds=True)])
@pytest.mark.slow
def test_text_is_never_hidden_and_the_same_screen_is_shown_the_same(abilities):
    dice, display = random.Random(1), SelectionDisplay(abilities)
    pieces = [BLUE, GREY, DARK, PLAIN, "\x1b[7m", "\x1b[K", "\r\n", " ", "   ", "ab", "│", "日本"]
    for _ in range(15):
        frame = frame_of("".join(dice.choices(pieces, k=dice.randrange(300))))
        before, shown = frame.copy(), display.shown(frame)
        assert frame.same_as(before)
        assert display.shown(frame).same_as(shown)
        for row in range(frame.rows):
            pairs = zip(frame.row(row).cells, shown.row(row).cells, strict=True)
            assert all(given in (cell, " ") for given, cell in pairs)


class Keypress(NamedTuple):
    """Keys, and what is then selected: each a pattern for the whole screen."""

    keys: str
    reversed: str  # for the reversed runs, joined by "|"
    marked: str  # for the text, where there is no reverse video


ITEMS, CHECKS = "a Apple b Berry", "a Apple on b Berry off"
# The key sends an xterm's down arrow, whatever the real terminal's is.
DOWN, MAP_DOWN = "\x0e", ("--key", "^N=ESC O B")
MC_BARS = r"Left[^|]*\|[^|]*files\|{}\|Help\|.*Quit"
SCRIPTS = {
    "dialog-yesno": ("dialog --yesno Erase? 6 30", [
        Keypress("", "< Yes >", r"\*< Yes >\*  < No  > "),
        Keypress("\t", "< No  >", r" < Yes >  \*< No  >\*"),
    ]),
    "dialog-menu": (f"dialog --menu Pick 12 40 4 {ITEMS}", [
        Keypress("", r"a\|Apple\|<  OK  >", r">a  Apple<.* b  Berry .*\*<  OK  >\*"),
        Keypress(DOWN, r"b\|Berry\|<  OK  >", r" a  Apple .*>b  Berry<"),
        Keypress("\t", r"b\|Berry\|<Cancel>", r" <  OK  > .*\*<Cancel>\*"),
    ]),
    "dialog-checklist": (f"dialog --checklist Pick 12 40 4 {CHECKS}", [
        Keypress("", r"\[\*\]\|a\|Apple\|<  OK  >", r">\[\*\] a  Apple<.* \[ \] b  Berry "),
        Keypress(DOWN, r"\[ \]\|b\|Berry\|<  OK  >", r" \[\*\] a  Apple .*>\[ \] b  Berry<"),
        Keypress(" ", r"\[\*\]\|b\|Berry\|<  OK  >", r">\[\*\] b  Berry<"),
    ]),
    "whiptail-yesno": ("whiptail --yesno Erase? 8 30", [
        Keypress("", "<Yes>", r"\*<Yes>\* +<No> "),
        Keypress("\t", "<No>", r" <Yes> +\*<No>\*"),
    ]),
    "whiptail-menu": (f"whiptail --menu Pick 12 40 4 {ITEMS}", [
        Keypress("", "a Apple", ">a Apple<.* b Berry "),
        Keypress(DOWN, "b Berry", " a Apple .*>b Berry<"),
    ]),
    "whiptail-checklist": (f"whiptail --checklist Pick 12 40 4 {CHECKS}", [
        Keypress("", r"\*", r">\[\*\]<a.* \[ \] b"),
        Keypress(DOWN + " ", r"\*", r" \[\*\] a.*>\[\*\]<b"),
        Keypress("\t", "<Ok>", r" \[\*\] b.*\*<Ok>\*"),
    ]),
    "mc": ("mc -u", [
        Keypress("", MC_BARS.format(r"/\.\..*"), r"/\.\.<"),
        Keypress(DOWN, MC_BARS.format("apple.*"), r"/\.\. .*>apple"),
        Keypress("\x1b8", MC_BARS.format(r"apple.*\|\[ Yes \]"), r">\[ Yes \]< \[ No \] "),
        Keypress("\t", MC_BARS.format(r"apple.*\|\[ No \]"), r" \[ Yes \] >\[ No \]<"),
        Keypress("\r" + DOWN, MC_BARS.format("berry.*"), r"\A(?!.*>apple).*>berry"),
        Keypress("\x14", MC_BARS.format("berry.*"), r">berry +\+"),
        Keypress("\x1b9\r", r"Left\|File listing\|Help.*", ">Left<.*>File listing<"),
        Keypress(DOWN, r"Left\|Quick view +C-x q\|Help.*", " File listing .*>Quick view"),
    ]),
    "htop": ("htop -d 100 -s PID -p {pids}", [
        Keypress("", r"(?!.*sleep 902).*sleep 901.*", r"sleep 901<.*sleep 902(?!<)"),
        Keypress(DOWN, r"(?!.*sleep 901).*sleep 902.*", r"sleep 901(?!<).*sleep 902<"),
        Keypress(">" + DOWN, r".*\|USER\|\d+ .*", r"\nPID +\d.*\nUSER< +>\d"),
    ]),
    "fzf": ("sh -c 'ls | fzf --reverse'", [
        Keypress("", "> apple", r"> apple<\s+berry\s"),
        Keypress(DOWN, "> berry", r" apple\s+> berry<"),
    ]),
    "less": ("less -Psend apple", [
        Keypress("", "end", "one two three"),
        Keypress("/two\r", r"two\|two\|end", "one>two<three.*six>two<ten"),
        Keypress("n", r"two\|end", r"\Asix>two<ten"),
    ]),
    "vim": ("vim -u DEFAULTS -n -i NONE apple", [
        Keypress("", "", "one two three"),
        Keypress("wve", "tw", "one>two<three"),
        Keypress("j", r"two three\|four f", r"one>two three<\s+four five<"),
        Keypress("\x1b", "", r"one two three\s+four five\s"),
    ]),
    "vim-completion": ("vim -u DEFAULTS -n -i NONE -c 'set background=dark' apple", [
        Keypress("", "", "one two three"),
        Keypress("Go t\x10", "ten", r" three\s+\S*\s+two\s+\S*\s*>ten<"),
        Keypress("\x10", "two", r" three\s+\S*\s*>two<\s+\S*\s+ten\s"),
    ]),
}  # fmt: skip


@pytest.mark.parametrize("program", SCRIPTS)
@pytest.mark.parametrize("name", ["vt100", "vt52", "tvi950", "adm3a"])
@pytest.mark.exhaustive_except("adm3a-dialog-yesno")
def test_a_real_programs_selection_moves(screens, tmp_path, monkeypatch, name, program):
    words, steps = SCRIPTS[program]
    need(program.split("-")[0])
    folder = tmp_path / "files"
    folder.mkdir()
    for file in ("apple", "berry"):
        (folder / file).write_text("one two three\nfour five\nsix two ten\n")
    monkeypatch.chdir(folder)
    if program == "htop":
        sleepers = [screens().start("sleep", seconds).process for seconds in (901, 902)]
        words = words.format(pids=",".join(str(process.pid) for process in sleepers))
    screen = screens()
    # No outside judge knows the other two, so our own emulator reads their bytes.
    is_dec = name.startswith("vt")
    terminal = model.VT100(ansi=name == "vt100") if is_dec else Emulator(find(name))
    screen.feed = terminal.feed

    def text():
        screen.pump()
        return "\n".join(terminal.lines() if is_dec else terminal.frame.lines())

    def shows(step):
        shown = text()
        if name == "vt100":
            return re.fullmatch(step.reversed, "|".join(highlighted_on(terminal)))
        return re.search(step.marked, shown, re.S)

    env = {"LC_ALL": "C.UTF-8", "HOME": str(tmp_path), "LESS": ""}
    screen.start_console(
        "cpm-robots-term", *MAP_DOWN, "--", *shlex.split(words), term=name, env=env
    )
    for step in steps:
        screen.type(step.keys)
        screen.until(lambda step=step: shows(step), lambda step=step: f"{step}\n{text()}")

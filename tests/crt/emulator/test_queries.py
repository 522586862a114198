"""What an emulated xterm answers, and what it never says."""

import random
import re

import pytest

from robots.crt.describe.library import find
from robots.crt.draw.style import Rgb, rendition
from robots.crt.emulator.emulator import Emulator
from robots.crt.emulator.state import MOST_REPLY_BYTES

CSI, DCS, OSC, ST = "\x1b[", "\x1bP", "\x1b]", "\x1b\\"


@pytest.fixture
def xterm():
    return Emulator(find("xterm-256color"), size=(30, 100))


def ask(emulator, text):
    emulator.feed(text.encode())
    return emulator.take_replies().decode()


ANSWERS = {
    f"{OSC}10;?\a": f"{OSC}10;rgb:e5e5/e5e5/e5e5\a",
    f"{OSC}11;?{ST}": f"{OSC}11;rgb:0000/0000/0000{ST}",
    f"{OSC}11;?;?\a": f"{OSC}11;rgb:0000/0000/0000\a{OSC}12;rgb:e5e5/e5e5/e5e5\a",
    f"{CSI}?5h{OSC}11;?\a": f"{OSC}11;rgb:e5e5/e5e5/e5e5\a",
    f"{OSC}4;256;?;x;?;200;?\a": f"{OSC}4;200;rgb:ffff/0000/d7d7\a",
    f"{OSC}4;9;rgb:a/AbC/8;9;?\a": f"{OSC}4;9;rgb:aaaa/abab/8888\a",
    f"{OSC}4;9;#123;9;mauve;9;?\a": f"{OSC}4;9;rgb:1010/2020/3030\a",
    f"{OSC}12;#123\a{OSC}10;?\a": f"{OSC}10;rgb:e5e5/e5e5/e5e5\a",
    f"{CSI}?996n{OSC}11;#ffeedd\a{CSI}?996n": f"{CSI}?997;1n{CSI}?997;2n",
    f"{CSI}18t": f"{CSI}8;30;100t",
    f"{CSI}4h{CSI}4$p{CSI}20$p{CSI}12$p": f"{CSI}4;1$y{CSI}20;2$y{CSI}12;3$y",
    f"{CSI}?3$p{CSI}?7777$p": f"{CSI}?3;4$y{CSI}?7777;0$y",
    f"{CSI}3;9r{DCS}$qr{ST}": f"{DCS}1$r3;9r{ST}",
    f"{CSI}3;9r{CSI}?6h{CSI}2;7H{CSI}?6n": f"{CSI}?2;7R",
    f"{CSI}7;1;91;48;2;1;2;3m{DCS}$qm{ST}": f"{DCS}1$r0;1;7;91;48:2::1:2:3m{ST}",
    f"{CSI}8;38;5;99;42m{DCS}$qm{ST}": f"{DCS}1$r0;8;38:5:99;42m{ST}",
    f"{DCS}$q$|{ST}": f"{DCS}1$r100$|{ST}",
    f"{DCS}$qreboot{ST}": f"{DCS}0$r{ST}",
    f"{DCS}+q436f;6c73{ST}": f"{DCS}1+r436F=323536{ST}{DCS}0+r{ST}",
    f"{CSI}>q": f"{DCS}>|cpm-robots{ST}",
    f"{CSI}?15n": f"{CSI}?13n",
}


@pytest.mark.parametrize("query", ANSWERS)
def test_a_query_is_answered_once_wherever_it_is_cut(xterm, query):
    assert ask(xterm, query) == ANSWERS[query]
    xterm.reset()
    assert "".join(ask(xterm, char) for char in query) == ANSWERS[query]
    assert not "".join(xterm.frame.lines()).strip()


@pytest.mark.parametrize("name", ["vt52", "vt100", "vt220", "adm3a", "tvi950", "syncterm"])
def test_other_terminals_answer_none_of_them(name):
    assert ask(Emulator(find(name)), "".join(ANSWERS)) == ""


@pytest.mark.parametrize("mode", [1, 5, 6, 7, 25, 47, 66, 1000, 1002, 1006, 1047, 1049, 2004])
def test_a_mode_is_reported_as_it_was_set(xterm, mode):
    for final, value in ("h", 1), ("l", 2):
        assert ask(xterm, f"{CSI}?{mode}{final}{CSI}?{mode}$p") == f"{CSI}?{mode};{value}$y"


def test_saved_modes_come_back_and_the_others_stay(xterm):
    ask(xterm, f"{CSI}?1002h{CSI}?25;1002;1000;1001;2004s{CSI}?25l{CSI}?1;1000;2004h")
    ask(xterm, f"{CSI}?1;25;1002;1000;1001r")
    values = {1: 1, 25: 1, 1000: 2, 1002: 1, 2004: 1}
    for mode, value in values.items():
        assert ask(xterm, f"{CSI}?{mode}$p") == f"{CSI}?{mode};{value}$y"
    assert ask(xterm, f"\x1bc{CSI}?1002r{CSI}?1002$p") == f"{CSI}?1002;2$y"
    assert xterm.unknown_count == 0


def test_a_reported_rendition_restores_the_pen(xterm):
    dice = random.Random(1)
    codes = [*range(10), *range(30, 38), *range(100, 108), "38;5;77", "48;2;9;0;250"]
    for _ in range(100):
        chosen = ";".join(map(str, dice.sample(codes, 4)))
        report = ask(xterm, f"{CSI}H{CSI}0;{chosen}mx{DCS}$qm{ST}")
        ask(xterm, f"{CSI}44;4m{CSI}{report[5:-2]}x")
        assert xterm.frame.cell(0, 0) == xterm.frame.cell(0, 1)


def test_direct_colour_is_not_claimed_for_a_screen_without_it(xterm):
    xterm.colours.shows_direct = False
    assert ask(xterm, f"{CSI}48;2;255;0;1m{DCS}$qm{ST}") == f"{DCS}1$r0;48:5:196m{ST}"


@pytest.mark.parametrize("reset", [f"{OSC}104\a{OSC}111\a", f"{OSC}104;5;2\a{OSC}111;\a", "\x1bc"])
def test_changed_colours_show_until_they_are_reset(xterm, reset):
    def colours():
        return rendition(xterm.snapshot().cell(0, 0).style)[1:]

    ask(xterm, f"{CSI}32mx{OSC}4;2;rgb:10/20/30{ST}{OSC}11;#405060\a")
    assert colours() == (Rgb(16, 32, 48), Rgb(64, 80, 96))
    ask(xterm, f"{reset}{CSI}H{CSI}32mx")
    assert colours() == (2, None)


def test_a_cancelled_or_overlong_string_is_not_obeyed(xterm):
    assert ask(xterm, f"{OSC}11;?\x18{OSC}4;{'1;?;' * 2000}\a{OSC}4;{'9' * 4000};?\a") == ""


def test_no_answer_holds_text_that_the_program_chose(xterm):
    answer = (
        r"\x1b\[\??[0-9;]*(?:[ntR]|\$y|\*\{)|\x1b\][0-9;]+rgb:[0-9a-f/]{14}(?:\a|\x1b\\)"
        r"|\x1bP(?:0[$+]r|1\$r[0-9:;]*[ \"$*]?[mqrst|}~]|1\+r436F=323536)\x1b\\"
    )
    starts = [f"{OSC}{n};" for n in (0, 2, 4, "4;1", 10, 11, 12, 50, 52, "52;c", 104)]
    starts += [f"{DCS}$q", f"{DCS}+q", f"{DCS}+q436f;", f"{CSI}?", CSI]
    middles = ["?", ";", "m", "r", "7", "zap", "7A6170", "rgb:1/2/3", "\r", "\n", "é", "$p", "#"]
    readers = [f"{CSI}20t", f"{CSI}21t", f"{OSC}52;c;?\a", f"{CSI}1;1;1;1;1;1*y", f"{OSC}10;?\a"]
    dice, answered = random.Random(2), 0
    for _ in range(3000):
        text = dice.choice(starts) + "".join(dice.choices(middles, k=dice.randrange(4)))
        replies = ask(xterm, text + dice.choice([ST, "\a"]) + dice.choice(readers))
        assert re.fullmatch(f"(?:{answer})*", replies), text
        answered += bool(replies)
    assert answered > 1000


def test_a_flood_of_queries_leaves_a_bounded_number_of_whole_answers(xterm):
    replies = ask(xterm, f"{OSC}11;?\a" * 2000)
    assert 0 < len(replies) <= MOST_REPLY_BYTES
    assert not replies.replace(f"{OSC}11;rgb:0000/0000/0000\a", "")


def test_the_whole_palette_can_be_asked_for_at_once(xterm):
    assert ask(xterm, "".join(f"{OSC}4;{n};?{ST}" for n in range(256))).count("rgb:") == 256


def test_no_answer_is_a_query_so_an_echo_cannot_loop(xterm):
    forms = [("", "t"), ("?", "n"), ("", "n"), (">", "c"), ("=", "c"), (">", "q"), ("?", "$p")]
    queries = [f"{CSI}{start}{n}{end}" for start, end in forms for n in range(100)]
    for query in [*ANSWERS, *queries]:
        assert ask(xterm, ask(xterm, query)) == "", query

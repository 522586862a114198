"""The keyboard layouts: each key has one meaning, and what is shown is what works."""

import json

import pytest

from robots.crt.stored.folders import options_file
from robots.games import catalog
from robots.games.chase.variants import VARIANTS
from robots.menu.instructions import instructions
from robots.ui.key_layout import LAYOUTS
from tests.support.session import HeadlessSession

WAYS = "nw", "n", "ne", "w", "stay", "e", "sw", "s", "se"
# The letter rows of each keyboard, as xkeyboard-config has them.
ROWS = {
    "qwerty": ("qwertyuiop", "asdfghjkl;", "zxcvbnm,./"),
    "qwertz": ("qwertzuiop", "asdfghjklö", "yxcvbnm,.-"),
    "azerty": ("azertyuiop", "qsdfghjklm", "wxcvbn,;:!"),
}


def playing(name, keys, **options):
    session = HeadlessSession(options={"keys": keys, **options}, saves=None)
    session.begin(catalog.find(name))
    return session


@pytest.mark.parametrize("keys", ROWS)
def test_the_steps_lie_where_the_originals_do(keys):
    top, middle, bottom = ROWS[keys]
    assert LAYOUTS[keys].steps == top[5:8] + middle[5:8] + bottom[4:7]
    assert LAYOUTS[keys].vi_steps[0] == top[5]


@pytest.mark.parametrize("keys", LAYOUTS)
def test_no_key_has_two_meanings(keys):
    layout = LAYOUTS[keys]
    aliases = layout.unshifted
    for steps in (layout.steps, layout.vi_steps):
        used = steps + layout.undo + aliases + "twfsxapr>qo? 0123456789"
        assert len(set(used)) == len(used)
    # The original's eighth buzzer also slides, but only once the bidding is over.
    buzzers = layout.buzzers.removesuffix("k")
    for own in (layout.steps[1::2] + "rgbyc", "bygrw"):  # Ricochet, and Micro
        used = own + buzzers + aliases + "ztpaqo? 0123456789"
        assert len(set(used)) == len(used)


@pytest.mark.exhaustive_except("*-cpm", "*-bsd", "vi-minefield")
@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("keys", LAYOUTS)
def test_the_keys_that_the_instructions_show_make_their_steps(keys, name):
    block = playing(name, keys).press("?").text().splitlines()
    steps = LAYOUTS[keys].vi_steps if name == "bsd" else LAYOUTS[keys].steps
    assert any(" ".join(steps[3:6]) in line for line in block)
    for key, way in zip(steps, WAYS, strict=True):
        by_keypad = playing(name, keys).press(f"keypad_{'789456123'[WAYS.index(way)]}").match
        match = playing(name, keys).press(key).match
        assert (match.last_move, match.state) == (by_keypad.last_move, by_keypad.state)
        assert match.last_move in (way, "")


def test_on_qwertz_z_steps_and_y_takes_it_back():
    session = playing("unix", "qwertz", practice=True)
    assert session.press("z").match.last_move == "nw"
    assert session.press("y").match.state == session.match.rules.start()
    text = instructions(catalog.find("unix"), True, keys=session.keys)
    assert "z u i" in text and "y         take a move back" in text


def test_on_azerty_m_does_nothing_and_digits_need_no_shift():
    assert playing("unix", "azerty").press("m").match.length == 0
    assert playing("unix", "azerty").press("é").match.last_move == "s"
    assert "Count 10" in playing("bsd", "azerty").press("&", "à").text()
    assert "bid 7" in playing("ricochet", "azerty").press("è", "enter").text()


def test_hints_buttons_and_buzzers_follow_the_layout():
    session = playing("cyleth", "vi")
    assert session.click("[Down]").match.last_move == "s"
    hint = session.press("a").scenes[-1].message
    key = hint[hint.index("(") + 1]
    before = session.match.length
    assert key in "ykuh.lbjntfs" and session.press(key).match.length == before + 1
    race = playing("ricochet", "vi", players=["Ann", "Bob"])
    assert "Bid: S or M" in race.text() and "Bob bids" in race.press("m").text()
    for key, arrow in zip("hjkl", ("left", "down", "up", "right"), strict=True):
        solos = [playing("ricochet", "vi", solo=True) for _ in range(2)]
        for solo in solos:
            while solo.match.state.phase == "deal":
                solo.wait()
        assert solos[0].press(key).match.state == solos[1].press(arrow).match.state


def test_the_menu_changes_the_game_in_progress_and_every_later_game():
    session = HeadlessSession(remember=True)
    session.begin(catalog.find("unix"))
    session.press("o").click("Keyboard").click("As in vi").press("o", "l")
    assert session.match.last_move == "e"
    assert (session.match.setup.options, session.match.marks) == ({}, ["seed"])
    session.close()
    assert json.loads(options_file().read_text()) == {"format": 1, "games": {"*": {"keys": "vi"}}}
    assert HeadlessSession(remember=True).keys is LAYOUTS["vi"]  # even with a seed
    assert HeadlessSession(remember=True, options={"keys": "qwertz"}).keys is LAYOUTS["qwertz"]
    assert HeadlessSession().keys is LAYOUTS["qwerty"]  # as a visitor's session is made


@pytest.mark.in_process
def test_the_option_reaches_a_game_and_a_resumed_one(screens):
    for words in (["bsd", "--no-intro", "--seed", "1"], ["resume"]):
        screen = screens().start_console("cpm-robots", *words, "--keys", "AZERTY")
        screen.wait("Score")
        screen.type(" é")
        screen.wait("Count 2")
        screen.type("\x03")
        screen.wait("resume' goes on")


def test_the_gnome_games_share_a_row_that_remembers_its_rule_set():
    session = HeadlessSession(remember=True, recall=True)
    session.show_menu()
    assert session.text().count("GNOME") == 1
    session.press(*["down"] * 5, "+").click("Rule set").click("Rule set")
    assert "gnome-safe" in session.text()
    assert "GNOME safe moves" in session.press("q").text()
    later = HeadlessSession(remember=True, recall=True)
    later.show_menu()
    assert later.click("GNOME").match.setup.game == "gnome-safe"
    later.close()


def test_only_the_rule_sets_on_offer_can_be_chosen():
    session = HeadlessSession(saves=None)
    session.choices.games = ("cpm", "gnome-easy", "gnome-nightmare")
    session.show_menu()
    session.press("down", "+")
    seen = {session.click("Rule set").text().split("Rule set")[1].split()[0] for _ in range(5)}
    assert seen == {"gnome-easy", "gnome-nightmare"}

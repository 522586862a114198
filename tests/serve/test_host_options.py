"""--refuse-initials, --banner, --games and --no-hints."""

import random
from functools import partial

import pytest

from robots.crt import CrtError, Frame
from robots.crt.draw.abilities import ALL_ABILITIES
from robots.crt.widgets.banner import fit_banner
from robots.engine import scores
from robots.games import catalog
from robots.menu.instructions import game_help
from robots.serve.host_options import OTHER_INITIALS, HostOptions, read_banner, read_initials
from robots.serve.storage import tables_folder, visitors_folder
from robots.serve.watched_file import WatchedFile
from tests.serve.test_daily import _one_day, arrive, open_puzzle  # noqa: F401
from tests.serve.test_removed_scores import ANN, within_seconds
from tests.serve.test_visits import score_and_quit
from tests.support.lobby import enter_code, enter_lobby, join_table, start_table, wait_for_play
from tests.support.server import INVITATION, MENU

NO_HINTS = HostOptions(allows_hints=False)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "host.txt"


def watched(file, read, text):
    file.write_text(text, "utf-8")
    return WatchedFile(file, partial(read, file))


def logged(harness, subject):
    return [message for who, message in harness.log if who == subject]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_both_files_are_read_as_people_save_them(file, encoding):
    file.write_text('# tr\xe8s rude\r\nbad, "Ugh";x1\r\n\r\n\tno # why\r\n', encoding, newline="")
    assert read_initials(file) == {"BAD", "UGH", "X1", "NO"}
    file.write_text("\r\n F\xeate\tdes  robots \r\n\r\n\x1b[1m2026", encoding, newline="")
    assert read_banner(file) == ["F\xeate des robots", "2026"]


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_initials, "bad\nworse", "line 2: nobody can type 'worse'"),
        (read_initials, "ab\n" * 30_000, "limit of 64 KB"),
        (read_banner, "a\nb\nc\nd", "4 lines of text"),
        (read_banner, "ok\n" + "祭" * 39, "line 2: it is 78 columns"),
        (read_banner, "x" * 5000, "limit of 4 KB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused_with_its_cause(file, read, text, cause):
    with pytest.raises(CrtError, match=cause):
        watched(file, read, text)


def test_a_banner_always_fits_and_is_whole_where_there_is_room():
    chance = random.Random(1)
    for _ in range(200):
        lines = ["x" + "".join(chance.choices("ab 祭\xe9\x1b", k=30)) for _ in range(3)]
        width, most = chance.randint(31, 76), chance.randint(1, 9)
        rows = fit_banner(lines, width, most, ALL_ABILITIES)
        assert 0 < len(rows) <= most and max(map(Frame.width_of, rows)) <= width
        shown, whole = ("".join(each).replace(" ", "").replace("-", "") for each in (rows, lines))
        whole = whole.replace("\x1b", "?")
        assert shown == whole or (most < 9 and shown.endswith("..."))


def test_refused_initials_are_asked_for_again_and_forgotten_after_an_edit(harness, file):
    harness.start(HostOptions(initials_file=watched(file, read_initials, "Bad")))
    caller = score_and_quit(harness, harness.call().play(), 120).wait("Initials")
    caller.press("bAd\r", OTHER_INITIALS).press("ugh\r", MENU)
    assert [entry.name for entry in scores.load()] == ["UGH"]
    file.write_text("ugh")
    assert within_seconds(harness, lambda: logged(harness, "initials"))
    caller.press("p", "Replays").press("r", "Your initials").press("ugh\r", OTHER_INITIALS)
    caller.press("bad\r", "Here: BAD")


@pytest.mark.exhaustive
def test_a_number_added_to_a_racers_name_makes_no_refused_one(harness, file):
    harness.start(HostOptions(initials_file=watched(file, read_initials, "fu2")))
    join_table(enter_lobby(harness.call()), "ca", "fu")
    join_table(enter_lobby(harness.call()).wait("Join FU"), "a", "fu").wait("Here: FU FU3")


def test_the_banner_is_text_follows_edits_and_outlasts_a_bad_one(harness, file):
    banner = watched(file, read_banner, "Stra\xdfen-F\xeate\t祭\x1b[2J")
    caller = harness.start(HostOptions(banner_file=banner)).call("vt100")
    caller.wait("Strassen-Fete ??[2J").press(" ", MENU).wait("Strassen-Fete")
    file.write_text("Day two")
    assert within_seconds(harness, lambda: "Day two" in caller.text())
    file.unlink()
    within_seconds(harness, list)
    assert within_seconds(harness, lambda: "Day two" in caller.text())
    assert ["cannot read" in each for each in logged(harness, "banner")] == [False, True]


@pytest.mark.exhaustive
@pytest.mark.parametrize("size", [(12, 32), (16, 64), (24, 40), (24, 80)])
def test_the_largest_banner_leaves_every_row_of_the_menu_in_reach(harness, file, size):
    banner = watched(file, read_banner, f"Fair {'祭' * 35}\n" * 3)
    caller = harness.start(HostOptions(banner_file=banner)).call("xterm-256color", size)
    caller.wait(INVITATION).wait("Fair").wait("and its relatives").press(" ", MENU)
    pages = [caller.type(">").settled().text() for _ in range(3)]
    assert all(text in page for page in pages for text in ("Fair", MENU, "[q back]"))
    (visit,) = harness.context.visits.values()
    assert all(game.title in "".join(pages) for game in visit.choices.rows())
    assert "Enter a code" in "".join(pages)


def test_only_the_chosen_games_are_offered(harness):
    scores.add(ANN)
    scores.add(ANN._replace(game="micro", name="MIC", id="two"))
    harness.start(HostOptions(("micro",)))
    asked = []
    harness.context.demos.get = lambda setup: asked.append(setup.game)
    caller = harness.call().wait(INVITATION)
    harness.run(30, tick=0.5)
    assert set(asked) == {"micro"}
    menu = caller.press(" ", MENU).settled().text()
    assert [game.name for game in catalog.games() if game.about in menu] == ["micro"]
    assert "Today's puzzle" not in menu
    assert "ANN" not in caller.press("s", "by MIC").settled().text()
    lobby = caller.press("q", MENU).press("p", "Replays").settled().text()
    assert "Micro" in lobby and "Ricochet" not in lobby and "A race" not in lobby


@pytest.mark.exhaustive
def test_saves_and_tables_of_other_games_are_hidden_and_kept(harness):
    caller = arrive(harness.start())
    code = caller.code()
    caller.begin("f").type("s").settled()
    racers = harness.call(), harness.call()
    wait_for_play(harness, start_table(harness, racers, "ca"))
    racers[0].type("qy").wait(MENU)
    harness.stop()
    files = [*visitors_folder().glob("*/*"), *tables_folder().glob("*")]
    before = [path.read_bytes() for path in files]
    harness.start(HostOptions(("unix",)), games_per_visit=1, shared_games_kept=0)
    caller = enter_code(harness.call(), code).wait(f"{MENU} {code}").settled()
    assert "Resume" not in caller.text() and not harness.server.lobby.shared_games
    caller.begin().type("t").settled()
    harness.stop()
    assert [path.read_bytes() for path in files] == before
    enter_code(harness.start().call(), code).wait("Score").press("o", "Resume gnome")
    assert len(harness.server.lobby.shared_games) == 1


@pytest.mark.parametrize("game", catalog.games(), ids=catalog.NAMES)
def test_help_without_hints_lacks_just_their_line(game):
    whole, without = (game_help(game, hints=hints) for hints in (True, False))
    assert len(whole.splitlines()) == len(without.splitlines()) + 1
    assert "hint" not in without and "advice" not in without


@pytest.mark.parametrize("keys", [*(f"{letter}q" for letter in "abcdef"), "gb", "hb", "ga", "ha"])
@pytest.mark.exhaustive_except("aq")
def test_no_game_or_lesson_offers_or_gives_a_hint(harness, keys):
    caller = arrive(harness.start(NO_HINTS))
    assert "advice" not in caller.type(keys[0]).settled().text()
    caller.type(keys[1]).settled().until(lambda: "Dealing" not in caller.text())
    assert "hint" not in caller.settled().text()
    caller.press("a", "No hints here")
    (visit,) = harness.context.visits.values()
    assert not visit.scenes[-1].match.marks
    caller.type("?").settled()
    assert "hint" not in caller.text() and "advice" not in caller.text()


@pytest.mark.exhaustive
def test_without_hints_the_daily_route_is_neither_watched_nor_shown(harness):
    player = open_puzzle(arrive(harness.start(NO_HINTS)))
    arrive(harness).press("p", "No game is being played")
    player.press("py", "Not solved")
    for key in (" ", "\x1b[C", "t"):
        text = player.type(key).settled().text()
        assert "hortest" not in text and "Aim for" not in text


@pytest.mark.exhaustive
def test_without_hints_a_racer_cannot_watch_a_rival(harness):
    racers = harness.start(NO_HINTS).call(), harness.call()
    wait_for_play(harness, start_table(harness, racers, "ca"))
    racers[0].press("o", MENU).press("p", "Watch ANN").press("a", "2=BOB").press("2", "own race")

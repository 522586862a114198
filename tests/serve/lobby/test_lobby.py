"""Tables, races and watching, in a server whose clock jumps."""

import json
import random

import pytest

from robots.engine.rules import Refused
from robots.games import catalog
from robots.games.chase.autoplay import Autopilot
from robots.serve.lobby.shared_games import TIMEOUTS, PlayStage
from robots.serve.lobby.table_files import tables_folder
from tests.support.contrast import faint_text
from tests.support.lobby import (
    enter_code,
    enter_lobby,
    join_table,
    route_keys,
    start_table,
    wait_for_play,
)
from tests.support.server import INVITATION, MENU

ONE_CHIP, A_COMPUTER = "ccc", "a"
NEVER_IDLE = {"idle_seconds": 10**6}


def two_at(harness, game="r", choices="", **limits):
    harness.start(**NEVER_IDLE, **limits)
    ann, bob = harness.call(), harness.call()
    return ann, bob, wait_for_play(harness, start_table(harness, [ann, bob], game, choices))


def wait(harness, seconds):
    harness.run(seconds, tick=0.25)


def win_round(table, winner, *others):
    length, keys = route_keys(table.referee.puzzle)
    winner.press(f"{length}\r", f"bid {length}")
    for end in (winner, *others):
        end.type("\r")
    winner.wait("to show").press(keys, "A chip for")


def test_a_private_try_is_seen_by_nobody_and_can_be_called(harness):
    ann, bob, table = two_at(harness)
    watcher = enter_lobby(harness.call()).press("a", "stop watching").settled()
    before = bob.text(), watcher.text()
    length, keys = route_keys(table.referee.puzzle)
    ann.press("t" + keys, f"In private: {length} move").settled()
    assert (bob.text(), watcher.text()) == before
    assert table.referee.match.length == 0
    assert "Shortest" not in ann.text()
    ann.type("\r")
    bob.wait(f"ANN has bid {length}")
    assert ann.own_code not in bob.text() + watcher.text()


@pytest.mark.parametrize("game", "mr")
def test_a_private_try_tells_nothing_of_the_shortest_route(harness, game):
    ann, _, table = two_at(harness, game)
    harness.until(lambda: not table.referee.is_solving)
    text = ann.press("t", "In private").settled().text()
    assert "Aim for" not in text and "Shortest" not in text
    assert text.count("stop") == 1


def test_a_try_goes_on_through_a_bid_and_ends_with_the_bidding(harness):
    ann, bob, _ = two_at(harness)
    ann.press("tg", "In private; moving green")
    bob.type("9\r")
    assert "In private; moving green" in ann.wait("BOB has bid").text()
    wait(harness, 61)
    assert "private" not in ann.wait("BOB is showing").text()


def test_micro_is_tried_in_private_and_shown_to_all(harness):
    ann, bob, table = two_at(harness, "m", ONE_CHIP)
    route = table.referee.rules.shortest(table.referee.state)
    cells = "".join(route[1:]).lower()
    bob.press("t" + cells, "Return calls it")
    assert table.referee.state.phase == "think"
    bob.type("\r")
    ann.wait("BOB shows").type("s" + cells + "p\r").settled()
    assert table.referee.state.route == (route[0],)
    bob.type(cells)
    ann.wait("A chip for BOB").type("\r")
    bob.press("\r", "Winner: BOB")
    ann.wait("Winner: BOB").press("\r", MENU)
    assert not harness.server.lobby.shared_games


def test_nobody_passes_hurries_or_moves_for_another(harness):
    ann, bob, table = two_at(harness)
    ann.press("pa", "Waiting for BOB")
    wait(harness, 5)
    assert table.referee.match.length == 0
    bob.press("20\r", "bid 20")
    bob.press("\r", "Waiting for ANN")
    assert table.referee.state.phase == "bid"
    ann.press("\r", "BOB is showing")
    length = table.referee.match.length
    ann.type("r8r2g4g6zp\r").settled()
    assert table.referee.match.length == length
    for move in ("pass", "go 0 N", "end", "hint", "bid 1 2", "tick"):
        with pytest.raises(Refused):
            table.play(table.players[0], move)
    bob.press("p", "Give up this puzzle?").press("y", "Going on in").press("\r", "Waiting for ANN")
    with pytest.raises(Refused):
        table.play(table.players[1], "next")
    ann.press("\r", "Round 2")


def test_a_computer_plays_and_cannot_be_hurried(harness):
    harness.start(**NEVER_IDLE)
    ann = harness.call()
    table = wait_for_play(harness, start_table(harness, [ann], choices=A_COMPUTER + "bb"))
    harness.until(lambda: not table.referee.is_solving)
    ann.press("p", "Bot1 is showing").type("\r" * 20)
    harness.run(0.5)
    assert len(table.referee.state.route) <= 1
    ann.wait("A chip for Bot1")


def test_help_stops_no_clock(harness):
    ann, bob, table = two_at(harness)
    ann.press("9\r", "bid 9").press("?", "the clock runs")
    bob.press("?", "the clock runs")
    wait(harness, 61)
    assert table.referee.state.phase == "show"
    ann.press("q", "ANN to show")


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.exhaustive_except("True")
def test_nobody_stalls_the_rest(harness, dropped):
    ann, bob, table = two_at(harness)
    bob.press("9\r", "bid 9")
    if dropped:
        bob.hang_up()
        ann.wait("Away: BOB")
    wait(harness, 61)
    assert table.referee.state.phase == "show"
    wait(harness, TIMEOUTS.showing)
    assert table.referee.state.phase == "result"
    wait(harness, TIMEOUTS.result + 2)
    assert (table.referee.state.round, table.referee.state.phase) == (2, "bid")
    wait(harness, TIMEOUTS.thinking)
    assert table.referee.state.phase == "result"


def test_the_target_and_the_clock_wait_for_a_slow_line(harness):
    slow = harness.line("adm3a", 1200)
    harness.start(**NEVER_IDLE)
    fast = harness.call()
    table = start_table(harness, [fast, slow])
    fast.wait("Get ready").type("5\r")
    harness.run(2)
    assert "Target" not in fast.text()
    fast.wait("Target:")
    assert "16" in slow.text()  # the last row's number
    harness.until(lambda: table.stage is PlayStage.PLAYING)
    assert "Target:" in slow.text()
    assert table.clock < 0.2
    assert not table.referee.state.bids


def test_a_very_slow_line_is_waited_for_only_so_long(harness):
    line = harness.line("adm3a", 300)
    harness.start(**NEVER_IDLE)
    ann = harness.call()
    join_table(enter_lobby(ann), "r", "ann")
    line.type(" ")
    harness.run(1)
    line.type("pabob\r")
    ann.wait("BOB").press("s", "Get ready")
    (table,) = harness.server.lobby.shared_games
    harness.run(TIMEOUTS.board - 1)
    assert table.stage is PlayStage.SENDING_BOARD
    harness.run(TIMEOUTS.target + 1.5)
    assert table.stage is PlayStage.PLAYING


def test_the_menu_keeps_a_seat_and_quitting_gives_it_up(harness):
    ann, bob, table = two_at(harness)
    bob.press("o", "Back to your seat").press("pm", "You have a seat already")
    ann.wait("Away: BOB")
    bob.press("qr", "Target:").press("qy", MENU)
    assert "Back to your seat" not in bob.settled().text()
    ann.wait("Left the table: BOB").press("p", "Not solved").press("qy", MENU)
    harness.until(lambda: harness.server.lobby.finished)
    assert table.is_over


def test_a_code_takes_a_seat_over_and_is_given_on_leaving(harness):
    _, bob, _ = two_at(harness)
    again = enter_code(harness.call(), bob.own_code).wait("Target:")
    again.press("7\r", "BOB has bid 7").press("\x03", f"under the code {bob.own_code}")


def test_a_match_survives_a_restart_and_is_replayed(harness):
    ann, bob, table = two_at(harness, choices=ONE_CHIP + "c")
    win_round(table, ann, bob)
    state = table.referee.state
    harness.stop()
    harness.start()
    (table,) = harness.server.lobby.shared_games
    ann = enter_code(harness.call(), ann.own_code).wait("Waiting for BOB to come back")
    wait(harness, 30)
    assert table.referee.state == state
    bob = enter_code(harness.call(), bob.own_code).wait("A chip for ANN")
    wait_for_play(harness, table)
    ann.type("\r")
    bob.press("\r", "Round 2")
    win_round(wait_for_play(harness, table), ann, bob)
    ann.type("\r")
    bob.press("\r", "Winner: ANN").press("\r", MENU)
    harness.until(lambda: harness.server.lobby.finished)
    bob.press("pp", "ANN, BOB").press("a", "Replay x1")
    bob.press("+" * 6, "End;")
    (path,) = tables_folder().iterdir()
    *_, (_, match) = catalog.replay(path)
    assert (match.ended, match.state.chips) == (True, (2, 0))


def test_a_match_with_no_move_yet_survives_too(harness):
    ann, _, table = two_at(harness)
    harness.stop()
    harness.start()
    ann = enter_code(harness.call(), ann.own_code).wait("Waiting for BOB").press("\r", "Target:")
    assert next(iter(harness.server.lobby.shared_games)).referee.state == table.referee.state


@pytest.mark.exhaustive_except("*format*", "*clock*")
@pytest.mark.parametrize(
    "change",
    [
        {"format": 3},
        {"players": []},
        {"games": [1]},
        {"setup": {}},
        {"clock": "x"},
        {"games": []},
        {"rules": "x"},
    ],
    ids=str,
)
def test_a_table_file_that_cannot_be_read_is_reported_and_left(harness, change):
    two_at(harness)
    harness.stop()
    (path,) = tables_folder().glob("*.table")
    path.write_text(text := json.dumps(json.loads(path.read_text()) | change))
    harness.start()
    assert not harness.server.lobby.shared_games
    assert any(path.name in message for _, message in harness.log)
    assert path.read_text() == text


def test_a_race_has_one_deal_live_standings_and_one_clock(harness):
    ann, bob, race = two_at(harness, "cb")
    first, second = race.matches
    assert first.state == second.state
    ann.press("a", "No hints")
    pilot = Autopilot(first.rules)
    while not first.state.score:
        first.play(pilot.choose(first.state, 1))
    bob.wait(f"1.ANN {first.state.score}").press("?", "In a race")
    watcher = enter_lobby(harness.call()).press("a", "2=BOB").press("2", "Watching BOB")
    wait(harness, TIMEOUTS.race)
    bob.press("q", "the race is over")
    assert [line.split()[-1] for line in bob.lines() if "ANN" in line] == ["wins"]
    watcher.wait("Game over")
    assert len(harness.until(lambda: harness.server.lobby.finished)) == 2


def test_a_race_survives_a_restart_with_its_clock(harness):
    ann, _, race = two_at(harness, "ca")
    ann.type(" ")
    wait(harness, 100)
    harness.stop()
    harness.start()
    (again,) = harness.server.lobby.shared_games
    assert [each.state for each in again.matches] == [each.state for each in race.matches]
    enter_code(harness.call(), ann.own_code).wait("Waiting for BOB").press("\r", "3:20  >1.ANN")


@pytest.mark.parametrize("letter", "abcdef")
@pytest.mark.exhaustive_except("a", "d", "e")
def test_every_chase_game_can_be_raced(harness, letter):
    _, bob, _ = two_at(harness, "c" + letter)
    assert ">1.BOB 0" in bob.settled().text()


def test_a_visitors_own_game_can_be_watched_but_not_played(harness):
    harness.start(watchers=1)
    player = harness.call().play()
    (visit,) = harness.context.visits.values()
    watcher = enter_lobby(harness.call()).press("a", "Watching a guest")
    watcher.type("5t z\r").settled()
    assert visit.match.length == 0
    before = watcher.text()
    player.type(" ")
    watcher.until(lambda: watcher.text() != before)
    enter_lobby(harness.call()).press("a", "Too many are watching")
    player.hang_up()
    watcher.wait("has stopped").press("q", "No game is being played")


def test_only_the_first_chooses_and_the_next_takes_over(harness):
    harness.start()
    ann = join_table(enter_lobby(harness.call()), "r", "ann").press("s", "Wait for another player")
    twin = join_table(enter_lobby(harness.call()), "a", "ann").wait("Here: ANN ANN2 (you)")
    twin.type("as").settled()
    assert not harness.server.lobby.shared_games
    ann.hang_up()
    twin.wait("Start").press("as", "Bot1")


def test_the_limits_on_tables(harness):
    line = harness.line()
    _, _, table = two_at(harness, tables=2, tables_per_address=1)
    enter_lobby(harness.call()).press("m", "Your address has opened")
    join_table(enter_lobby(line), "m", "lin").press("as", "Bot1").press("\x03", "Goodbye")
    assert "Goodbye" in line.type("\x0c").settled().text()
    line.press(" ", INVITATION)
    enter_lobby(line).press("m", "Every table is taken")
    wait(harness, harness.context.limits.reclaim_seconds)
    line.press("m", "Your initials")
    assert list(harness.server.lobby.shared_games) == [table]


def test_a_table_has_eight_seats(harness):
    harness.start(callers_per_address=9)
    for number in range(8):
        join_table(enter_lobby(harness.call()), "a" if number else "m", f"p{number}")
    enter_lobby(harness.call()).press("a", "That table is full")


def test_a_deserted_table_and_old_games_are_cleared_away(harness):
    harness.start(deserted_seconds=100, shared_games_kept=1)
    for _ in range(2):
        ann = harness.call()
        table = wait_for_play(harness, start_table(harness, [ann], "m", A_COMPUTER))
        ann.hang_up()
        wait(harness, 90)
        assert not table.is_over
        wait(harness, 80)
    harness.until(lambda: list(tables_folder().iterdir()) == [table.referee.match.path])


def test_a_match_ends_at_the_limit_on_moves(harness):
    ann, bob, _ = two_at(harness, moves_per_game=10)
    ann.type("9\r")
    wait(harness, 12)
    bob.wait("The match was ended").press("\r", MENU)


def test_too_small_a_screen_gets_no_seat(harness):
    harness.start()
    enter_lobby(harness.call(size=(20, 45))).press("r", "too small")
    assert not harness.server.lobby.pending_games


@pytest.mark.parametrize("game", ["r", "m", "ca"])
@pytest.mark.parametrize(("terminal", "columns"), [("xterm-256color", 80), ("xterm", 51)])
@pytest.mark.exhaustive_except("xterm-51-*")
def test_the_screens_are_readable_and_keep_the_code_in_sight(harness, game, terminal, columns):
    harness.start()
    ends = [harness.call(terminal, (24, columns)) for _ in range(2)]
    player = wait_for_play(harness, start_table(harness, ends, game)).players[0]
    assert ends[0].own_code in ends[0].settled().text()
    frame = player.visit.station.endpoint.frame()
    player.visit.station.scene.draw(frame)
    assert not faint_text(frame)


def test_a_round_is_played_in_capitals_on_a_narrow_screen(harness):
    harness.start()
    ann, bob = harness.call(size=(24, 51)), harness.call(size=(24, 51))
    table = wait_for_play(harness, start_table(harness, [ann, bob], "R"))
    length, keys = route_keys(table.referee.puzzle)
    ann.press("T" + keys.upper(), "Return calls it").press("\r", f"bid {length}")
    bob.type("P")
    ann.type("\r").wait("ANN to show").press(keys.upper(), "A chip for ANN")


@pytest.mark.exhaustive
@pytest.mark.parametrize(("seed", "game"), list(enumerate(["r", "m", "cb", "cd"])))
def test_random_keys_at_a_table_cause_no_fault(harness, seed, game):
    ann, bob, shared_game = two_at(harness, game, A_COMPUTER * (len(game) == 1))
    watcher, dice = enter_lobby(harness.call()).type("a"), random.Random(seed)
    keys = [*"rgbywpstz a123456789?", "\r", "\r", "\x1b[A", "\x1b[C", "\x1b[<0;9;9M", "\x7f"]
    for _ in range(250):
        clicking = f"\x1b[<0;{dice.randint(1, 30)};{dice.randint(19, 23)}M"
        dice.choice((ann, bob, watcher)).type(dice.choice([*keys, clicking]))
        harness.run(dice.choice((0.05, 0.05, 1)), tick=0.25)
    assert not harness.faults()
    assert all(match.length for match in shared_game.matches)


def test_a_table_file_in_the_first_format_opens(harness):
    tables_folder().mkdir(parents=True)
    (tables_folder() / "1.table").write_text(
        '{"format": 1, "setup": {"game": "unix", "seed": 1, "rows": 20, "columns": 60, '
        '"options": {"race": true}}, "games": ["", ""], "clock": 240.0, '
        '"players": [{"name": "ANN", "code": "BCDFGH"}, {"name": "BOB", "code": "JKMNPQ"}]}'
    )
    harness.start()
    enter_code(harness.call(), "jkmnpq").wait("Waiting for ANN").press("\r", "1:00  1.ANN 0 away")

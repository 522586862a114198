"""Tables, races and watching, in a server whose clock jumps."""

import json
import random

import pytest

from robots.engine.rules import Refused
from robots.games import catalog
from robots.games.chase.autoplay import Autopilot
from robots.serve.lobby.ledger import tables_folder
from robots.serve.lobby.shared_game import PATIENCE, Stage
from tests.support.contrast import faint_text
from tests.support.served import INVITATION, MENU
from tests.support.together import come_back, enter_lobby, gather, playing, route_keys, sit

ONE_CHIP, A_COMPUTER = "ccc", "a"
NEVER_IDLE = {"idle_seconds": 10**6}


def two_at(served, game="r", choices="", **limits):
    served.start(**NEVER_IDLE, **limits)
    ann, bob = served.call(), served.call()
    return ann, bob, playing(served, gather(served, [ann, bob], game, choices))


def wait(served, seconds):
    served.run(seconds, tick=0.25)


def win_round(table, winner, *others):
    length, keys = route_keys(table.referee.puzzle)
    winner.press(f"{length}\r", f"bid {length}")
    for end in (winner, *others):
        end.type("\r")
    winner.wait("to show").press(keys, "A chip for")


def test_a_private_try_is_seen_by_nobody_and_can_be_called(served):
    ann, bob, table = two_at(served)
    watcher = enter_lobby(served.call()).press("a", "stop watching").settled()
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
def test_a_private_try_tells_nothing_of_the_shortest_route(served, game):
    ann, _, table = two_at(served, game)
    served.until(lambda: not table.referee.is_solving)
    text = ann.press("t", "In private").settled().text()
    assert "Aim for" not in text and "Shortest" not in text
    assert text.count("stop") == 1


def test_a_try_goes_on_through_a_bid_and_ends_with_the_bidding(served):
    ann, bob, _ = two_at(served)
    ann.press("tg", "In private; moving green")
    bob.type("9\r")
    assert "In private; moving green" in ann.wait("BOB has bid").text()
    wait(served, 61)
    assert "private" not in ann.wait("BOB is showing").text()


def test_micro_is_tried_in_private_and_shown_to_all(served):
    ann, bob, table = two_at(served, "m", ONE_CHIP)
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
    assert not served.server.lobby.shared_games


def test_nobody_passes_hurries_or_moves_for_another(served):
    ann, bob, table = two_at(served)
    ann.press("pa", "Waiting for BOB")
    wait(served, 5)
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
    bob.press("p", "Going on in").press("\r", "Waiting for ANN")
    with pytest.raises(Refused):
        table.play(table.players[1], "next")
    ann.press("\r", "Round 2")


def test_a_computer_plays_and_cannot_be_hurried(served):
    served.start(**NEVER_IDLE)
    ann = served.call()
    table = playing(served, gather(served, [ann], choices=A_COMPUTER + "bb"))
    served.until(lambda: not table.referee.is_solving)
    ann.press("p", "Bot1 is showing").type("\r" * 20)
    served.run(0.5)
    assert len(table.referee.state.route) <= 1
    ann.wait("A chip for Bot1")


def test_help_stops_no_clock(served):
    ann, bob, table = two_at(served)
    ann.press("9\r", "bid 9").press("?", "the clock runs")
    bob.press("?", "the clock runs")
    wait(served, 61)
    assert table.referee.state.phase == "show"
    ann.press("q", "ANN to show")


@pytest.mark.parametrize("dropped", [False, True])
def test_nobody_stalls_the_rest(served, dropped):
    ann, bob, table = two_at(served)
    bob.press("9\r", "bid 9")
    if dropped:
        bob.hang_up()
        ann.wait("Away: BOB")
    wait(served, 61)
    assert table.referee.state.phase == "show"
    wait(served, PATIENCE.showing)
    assert table.referee.state.phase == "result"
    wait(served, PATIENCE.result + 2)
    assert (table.referee.state.round, table.referee.state.phase) == (2, "bid")
    wait(served, PATIENCE.thinking)
    assert table.referee.state.phase == "result"


def test_the_target_and_the_clock_wait_for_a_slow_line(served):
    slow = served.line("adm3a", 1200)
    served.start(**NEVER_IDLE)
    fast = served.call()
    table = gather(served, [fast, slow])
    fast.wait("Get ready").type("5\r")
    served.run(2)
    assert "Target" not in fast.text()
    fast.wait("Target:")
    assert "16" in slow.text()  # the last row's number
    served.until(lambda: table.stage is Stage.PLAYING)
    assert "Target:" in slow.text()
    assert table.clock < 0.2
    assert not table.referee.state.bids


def test_a_very_slow_line_is_waited_for_only_so_long(served):
    line = served.line("adm3a", 300)
    served.start(**NEVER_IDLE)
    ann = served.call()
    sit(enter_lobby(ann), "r", "ann")
    line.type(" ")
    served.run(1)
    line.type("pabob\r")
    ann.wait("BOB").press("s", "Get ready")
    (table,) = served.server.lobby.shared_games
    served.run(PATIENCE.wire - 1)
    assert table.stage is Stage.SETTING
    served.run(PATIENCE.reveal + 1.5)
    assert table.stage is Stage.PLAYING


def test_the_menu_keeps_a_seat_and_quitting_gives_it_up(served):
    ann, bob, table = two_at(served)
    bob.press("o", "Back to your seat").press("pm", "You have a seat already")
    ann.wait("Away: BOB")
    bob.press("qr", "Target:").press("qy", MENU)
    assert "Back to your seat" not in bob.settled().text()
    ann.wait("Left the table: BOB").press("p", "Not solved").press("qy", MENU)
    served.until(lambda: served.server.lobby.past)
    assert table.is_over


def test_a_code_takes_a_seat_over_and_is_given_on_leaving(served):
    _, bob, _ = two_at(served)
    again = come_back(served.call(), bob.own_code).wait("Target:")
    again.press("7\r", "BOB has bid 7").press("\x03", f"under the code {bob.own_code}")


def test_a_match_survives_a_restart_and_is_replayed(served):
    ann, bob, table = two_at(served, choices=ONE_CHIP + "c")
    win_round(table, ann, bob)
    state = table.referee.state
    served.stop()
    served.start()
    (table,) = served.server.lobby.shared_games
    ann = come_back(served.call(), ann.own_code).wait("Waiting for BOB to come back")
    wait(served, 30)
    assert table.referee.state == state
    bob = come_back(served.call(), bob.own_code).wait("A chip for ANN")
    playing(served, table)
    ann.type("\r")
    bob.press("\r", "Round 2")
    win_round(playing(served, table), ann, bob)
    ann.type("\r")
    bob.press("\r", "Winner: ANN").press("\r", MENU)
    served.until(lambda: served.server.lobby.past)
    bob.press("pp", "ANN, BOB").press("a", "Replay x1")
    bob.press("+" * 6, "End;")
    (path,) = tables_folder().iterdir()
    *_, (_, match) = catalog.replay(path)
    assert (match.ended, match.state.chips) == (True, (2, 0))


def test_a_match_with_no_move_yet_survives_too(served):
    ann, _, table = two_at(served)
    served.stop()
    served.start()
    ann = come_back(served.call(), ann.own_code).wait("Waiting for BOB").press("\r", "Target:")
    assert next(iter(served.server.lobby.shared_games)).referee.state == table.referee.state


@pytest.mark.parametrize(
    "change",
    [{"format": 2}, {"players": []}, {"games": [1]}, {"setup": {}}, {"clock": "x"}, {"games": []}],
    ids=str,
)
def test_a_seating_that_cannot_be_read_is_reported_and_left(served, change):
    two_at(served)
    served.stop()
    (path,) = tables_folder().glob("*.table")
    path.write_text(text := json.dumps(json.loads(path.read_text()) | change))
    served.start()
    assert not served.server.lobby.shared_games
    assert any(path.name in news for _, news in served.log)
    assert path.read_text() == text


def test_a_race_has_one_deal_live_standings_and_one_clock(served):
    ann, bob, race = two_at(served, "cb")
    first, second = race.matches
    assert first.state == second.state
    ann.press("a", "No hints")
    pilot = Autopilot(first.rules)
    while not first.state.score:
        first.play(pilot.choose(first.state, 1))
    bob.wait(f"1.ANN {first.state.score}").press("?", "In a race")
    watcher = enter_lobby(served.call()).press("a", "2=BOB").press("2", "Watching BOB")
    wait(served, PATIENCE.race)
    bob.press("q", "the race is over")
    assert [line.split()[-1] for line in bob.lines() if "ANN" in line] == ["wins"]
    watcher.wait("Game over")
    assert len(served.until(lambda: served.server.lobby.past)) == 2


def test_a_race_survives_a_restart_with_its_clock(served):
    ann, _, race = two_at(served, "ca")
    ann.type(" ")
    wait(served, 100)
    served.stop()
    served.start()
    (again,) = served.server.lobby.shared_games
    assert [each.state for each in again.matches] == [each.state for each in race.matches]
    come_back(served.call(), ann.own_code).wait("Waiting for BOB").press("\r", "3:20  >1.ANN")


@pytest.mark.parametrize("letter", "abcdefghij")
def test_every_chase_game_can_be_raced(served, letter):
    _, bob, _ = two_at(served, "c" + letter)
    assert ">1.BOB 0" in bob.settled().text()


def test_a_visitors_own_game_can_be_watched_but_not_played(served):
    served.start(watchers=1)
    player = served.call().play()
    (visit,) = served.context.visits.values()
    watcher = enter_lobby(served.call()).press("a", "Watching a guest")
    watcher.type("5t z\r").settled()
    assert visit.match.length == 0
    before = watcher.text()
    player.type(" ")
    watcher.until(lambda: watcher.text() != before)
    enter_lobby(served.call()).press("a", "Too many are watching")
    player.hang_up()
    watcher.wait("has stopped").press("q", "No game is being played")


def test_only_the_first_chooses_and_the_next_takes_over(served):
    served.start()
    ann = sit(enter_lobby(served.call()), "r", "ann").press("s", "Wait for another player")
    twin = sit(enter_lobby(served.call()), "a", "ann").wait("Here: ANN ANN2 (you)")
    twin.type("as").settled()
    assert not served.server.lobby.shared_games
    ann.hang_up()
    twin.wait("Start").press("as", "Bot1")


def test_the_limits_on_tables(served):
    line = served.line()
    _, _, table = two_at(served, tables=2, tables_per_address=1)
    enter_lobby(served.call()).press("m", "Your address has opened")
    sit(enter_lobby(line), "m", "lin").press("as", "Bot1").press("\x03", "Goodbye")
    line.press(" ", INVITATION)
    enter_lobby(line).press("m", "Every table is taken")
    wait(served, served.context.limits.reclaim_seconds)
    line.press("m", "Your initials")
    assert list(served.server.lobby.shared_games) == [table]


def test_a_table_has_eight_seats(served):
    served.start(callers_per_address=9)
    for number in range(8):
        sit(enter_lobby(served.call()), "a" if number else "m", f"p{number}")
    enter_lobby(served.call()).press("a", "That table is full")


def test_a_deserted_table_and_old_games_are_cleared_away(served):
    served.start(deserted_seconds=100, shared_games_kept=1)
    for _ in range(2):
        ann = served.call()
        table = playing(served, gather(served, [ann], "m", A_COMPUTER))
        ann.hang_up()
        wait(served, 90)
        assert not table.is_over
        wait(served, 80)
    served.until(lambda: list(tables_folder().iterdir()) == [table.referee.match.path])


def test_a_match_ends_at_the_limit_on_moves(served):
    ann, bob, _ = two_at(served, moves_per_game=10)
    ann.type("9\r")
    wait(served, 12)
    bob.wait("The match was ended").press("\r", MENU)


def test_too_small_a_screen_gets_no_seat(served):
    served.start()
    enter_lobby(served.call(size=(20, 45))).press("r", "too small")
    assert not served.server.lobby.offers


@pytest.mark.parametrize("game", ["r", "m", "ca"])
@pytest.mark.parametrize(("terminal", "columns"), [("xterm-256color", 80), ("xterm", 51)])
def test_the_screens_are_readable_and_keep_the_code_in_sight(served, game, terminal, columns):
    served.start()
    ends = [served.call(terminal, (24, columns)) for _ in range(2)]
    player = playing(served, gather(served, ends, game)).players[0]
    assert ends[0].own_code in ends[0].settled().text()
    frame = player.guest.place.endpoint.frame()
    player.guest.place.scene.draw(frame)
    assert not faint_text(frame)


def test_a_round_is_played_in_capitals_on_a_narrow_screen(served):
    served.start()
    ann, bob = served.call(size=(24, 51)), served.call(size=(24, 51))
    table = playing(served, gather(served, [ann, bob], "R"))
    length, keys = route_keys(table.referee.puzzle)
    ann.press("T" + keys.upper(), "Return calls it").press("\r", f"bid {length}")
    bob.type("P")
    ann.type("\r").wait("ANN to show").press(keys.upper(), "A chip for ANN")


@pytest.mark.parametrize(("seed", "game"), list(enumerate(["r", "m", "cb", "cd"])))
def test_random_keys_at_a_table_cause_no_fault(served, seed, game):
    ann, bob, shared_game = two_at(served, game, A_COMPUTER * (len(game) == 1))
    watcher, dice = enter_lobby(served.call()).type("a"), random.Random(seed)
    keys = [*"rgbywpstz a123456789?", "\r", "\r", "\x1b[A", "\x1b[C", "\x1b[<0;9;9M", "\x7f"]
    for _ in range(250):
        clicking = f"\x1b[<0;{dice.randint(1, 30)};{dice.randint(19, 23)}M"
        dice.choice((ann, bob, watcher)).type(dice.choice([*keys, clicking]))
        served.run(dice.choice((0.05, 0.05, 1)), tick=0.25)
    assert not served.faults()
    assert all(match.length for match in shared_game.matches)


def test_a_seating_in_the_first_format_opens(served):
    tables_folder().mkdir(parents=True)
    (tables_folder() / "1.table").write_text(
        '{"format": 1, "setup": {"game": "unix", "seed": 1, "rows": 20, "columns": 60, '
        '"options": {"race": true}}, "games": ["", ""], "clock": 240.0, '
        '"players": [{"name": "ANN", "code": "BCDFGH"}, {"name": "BOB", "code": "JKMNPQ"}]}'
    )
    served.start()
    come_back(served.call(), "jkmnpq").wait("Waiting for ANN").press("\r", "1:00  1.ANN 0 away")

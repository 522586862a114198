"""The board games' front page, and their lessons."""

import pytest

from robots.engine import saves, scores
from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.micro.board import links, shortest_route
from robots.games.ricochet.board import Board
from robots.games.ricochet.solver import solve
from robots.games.ricochet.solver.deepening import IterativeDeepening
from robots.menu.options import show_options
from tests.support.session import HeadlessSession

# The keys that each lesson's text asks for, on a terminal that may have no arrows.
ANSWERS = {"micro": ("w3", "y6", "r5g5"), "ricochet": ("62", "86", "g4r42")}


def starts(name):
    for lesson in catalog.find(name).lessons():
        rules = catalog.new_match(Setup(name, 0, 0, 0, {"solo": True, "board": lesson.board})).rules
        yield rules, lesson.start(rules)


def front_page(name, *screen):
    session = HeadlessSession(*screen, intro=True)
    session.begin(catalog.find(name))
    return session


def shows(session, text):
    """Whether the text is all there, however it is wrapped beside or below the board."""
    lines, layout = session.frame().lines(), session.scenes[-1].view.layout
    left = (layout.below or layout.panel).left
    return text in " ".join(" ".join(line[left:] for line in lines).split())


def red_alone_solves(puzzle):
    return IterativeDeepening(puzzle, [0], 10**5, lambda: False).run(deepest=20) is not None


def test_each_ricochet_lesson_needs_its_idea_and_no_later_one():
    states = list(starts("ricochet"))
    wall, blocker, helper = puzzles = [rules.puzzle(state) for rules, state in states]
    assert [len(solve(each).moves) for each in puzzles] == [s.par for _, s in states] == [2, 2, 3]
    assert red_alone_solves(wall._replace(robots=wall.robots[:1]))
    assert not red_alone_solves(wall._replace(board=Board([], [wall.target])))
    assert red_alone_solves(blocker)
    assert not red_alone_solves(blocker._replace(robots=blocker.robots[:1]))
    assert not red_alone_solves(helper)


def test_each_micro_lesson_needs_its_idea():
    def is_solved_by_one_kind_of_leap(state, part):
        reached = [state.start]
        for cell in reached:
            reached += {c for c in links(state.board)[cell] if c[part] == cell[part]} - {*reached}
        return state.target in reached

    states = [state for _, state in starts("micro")]
    assert [len(shortest_route(s.board, s.start, s.target)) - 1 for s in states] == [1, 1, 2]
    assert [is_solved_by_one_kind_of_leap(s, 0) for s in states] == [True, False, False]
    assert [is_solved_by_one_kind_of_leap(s, 1) for s in states] == [False, True, False]


@pytest.mark.parametrize("terminal", ["vt100", "adm3a", "xterm-256color"])
@pytest.mark.parametrize("size", [(24, 80), (24, 52), (23, 51), (50, 160)], ids=str)
@pytest.mark.parametrize("name", ANSWERS)
@pytest.mark.exhaustive_except("*80)-vt100", "*52)-adm3a")
def test_learn_comes_first_keeps_nothing_and_leads_to_solo(name, size, terminal):
    session = front_page(name, terminal, size)
    assert "> a  Learn" in session.text() and "b  Solo" in session.text()
    session.press("enter")
    for lesson, keys in zip(catalog.find(name).lessons(), ANSWERS[name], strict=True):
        assert shows(session, lesson.instruction) and lesson.idea in session.text()
        session.press(*keys)
        assert shows(session, "Solved!") and shows(session, lesson.conclusion)
        assert "point" not in session.text() and "Score" not in session.text()
        assert (session.match, saves.all_games(), scores.load()) == (None, [], [])
        session.press("enter")
    assert session.match.setup.game == name and session.match.rules.solo
    session.close()


def test_a_lesson_gives_free_hints_and_leaves_the_game_in_progress_alone():
    session = HeadlessSession()
    session.begin(catalog.find("cpm"))
    match = session.press("j").match
    show_options(session, catalog.find("micro"))
    session.click("Learn").press("a")
    assert shows(session, "The shortest route has 1 move") and "cost" not in session.text()
    assert "Three easy puzzles" in session.press("q", "y").text()
    assert session.match is match and not match.ended
    session.close()


@pytest.mark.parametrize(
    ("name", "before", "why"),
    [
        ("ricochet", (), "Bid before moving: press S"),
        ("ricochet", ("s",), "First type how many moves"),
        ("ricochet", ("s", "9", "enter"), "The robots move once the bidding has ended"),
        ("micro", (), "The tiles come first"),
        ("micro", ("enter",), "Buzz first with S"),
        ("micro", ("enter", "s"), "First type how many moves"),
    ],
)
@pytest.mark.slow
def test_a_key_that_does_nothing_before_a_bid_says_why(name, before, why):
    session = front_page(name).click("Race").press(*before)
    assert not shows(session, why)
    for key in ("r", "z", "home"):
        assert shows(session.press(key), why)
    session.close()

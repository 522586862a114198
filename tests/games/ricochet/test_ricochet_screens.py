"""Each renderer of the Ricochet board shows all that a player needs."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt import Click, Frame, Style
from robots.crt.draw.abilities import ALL_ABILITIES, Abilities
from robots.crt.draw.style import rendition
from robots.crt.widgets.theme import Theme
from robots.engine.rules import Refused, Setup
from robots.games.ricochet.board import Board, random_puzzle
from robots.games.ricochet.editor import RicochetEditor
from robots.games.ricochet.picture import picture_of
from robots.games.ricochet.renderers import renderers_for
from robots.games.ricochet.rules import RicochetRulesV2
from robots.games.ricochet.slide import SlideAnimation
from robots.games.ricochet.solver import solve
from robots.games.ricochet.view import RicochetView
from robots.games.tabletop.dialog import Dialog, button
from tests.support.contrast import faint_text

TERMINALS = {
    "256": ALL_ABILITIES,
    "8": ALL_ABILITIES._replace(colours=8),
    "latin": ALL_ABILITIES._replace(unicode=False),
    "vt100": Abilities(line_drawing=True, reverse=True, underline=True),
    "adm3a": Abilities(),
}
RENDERERS = [
    pytest.param(renderer, id=f"{name}-{renderer.size[0]}")
    for name, abilities in TERMINALS.items()
    for renderer in renderers_for(Theme(abilities))
]


def drawn(renderer, picture):
    frame = Frame(*renderer.size)
    renderer.draw(frame, picture)
    return frame


def every_phase():
    options = {"players": ["Ann", "Bob"], "timer": 1, "chips": 1, "clear_robot": True}
    rules = RicochetRulesV2(Setup("ricochet", 3, 16, 16, options))
    states = [rules.start()]
    route = [f"go {robot} {way}" for robot, way in solve(rules.puzzle(states[0])).moves]
    for move in ("bid 1 30", "tick", *route, "next"):
        states.append(rules.apply(states[-1], move))
    return rules, states


@pytest.mark.parametrize("terminal", TERMINALS)
@pytest.mark.parametrize("size", [(23, 51), (24, 80), (36, 80), (36, 120), (50, 160)])
@pytest.mark.exhaustive_except("size0-*", "size1-*")
def test_every_phase_is_readable_and_keeps_its_prompt(terminal, size):
    rules, states = every_phase()
    view = RicochetView(rules, TERMINALS[terminal])
    for state in states:
        frame = Frame(*size)
        dialog = Dialog(
            view.prompt(state), view.news(state), view.route_lines(state), [button("?", "help")]
        )
        view.present(frame, state, state, dialog)
        text = "\n".join(frame.lines())
        assert faint_text(frame) == []
        assert [
            part for part in (dialog.prompt, view.task(state), "help") if part not in text
        ] == []


@pytest.mark.slow
def test_the_board_grows_with_the_window():
    rules, states = every_phase()
    view = RicochetView(rules, ALL_ABILITIES)
    for size, rows in (((24, 80), 19), ((36, 120), 34), ((50, 160), 50)):
        view.draw(Frame(*size), states[0])
        assert view.layout.board.rows == rows


@pytest.mark.exhaustive_except("256-34", "vt100-18", "adm3a-18")
@pytest.mark.parametrize("renderer", RENDERERS)
def test_no_wall_is_hidden_and_letters_tell_the_pieces(renderer):
    puzzle = random_puzzle(4, robots=5)
    picture = picture_of(puzzle, [(2, "S"), (2, "W"), (0, "N"), (0, "E")], chosen=2)
    whole, board = drawn(renderer, picture), puzzle.board
    for wall in sorted(board.walls - Board([], []).walls):
        without = replace(picture, board=Board(board.walls - {wall}, board.targets))
        assert not drawn(renderer, without).same_as(whole), wall

    def letter(cell):
        return whole.cell(*renderer.spot(cell)).text

    assert "".join(map(letter, picture.robots)) == "RGBYC"
    assert "".join(map(letter, picture.starts)) == "RGBYC"
    stops = [step.cell for step in picture.trail if step.ends_move]
    assert "".join(map(letter, stops)) == "1B3R"
    for target in (each for each in board.targets if each.cell not in stops):
        assert letter(target.cell) in ("★*" if target == puzzle.target else target.colour[0])
    assert drawn(renderer, replace(picture, chosen=0)).lines() != whole.lines()
    assert all(renderer.cell_at(Click(*renderer.spot(n))) == n for n in range(256))


def test_a_slide_is_seen_on_its_way_and_never_holds_up_the_next_move():
    puzzle, slide = random_puzzle(4), SlideAnimation()
    route = ((2, "S"), (2, "W"))
    slide.follow(puzzle, route[:1], 0)
    slide.follow(puzzle, route, 0)
    seen = []
    while slide.deadline is not None:
        seen.append(picture_of(puzzle, route, lag=slide.lag).robots[2])
        slide.follow(puzzle, route, slide.deadline)
    assert seen == list(range(puzzle.after(route[:1])[2] - 1, puzzle.after(route)[2], -1))
    slide.follow(puzzle, (*route, (2, "E")), 1)
    assert slide.lag
    slide.follow(puzzle, route, 1)
    assert (slide.lag, slide.deadline) == (0, None)


CLICKS = st.builds(Click, st.integers(0, 33), st.integers(0, 66))


@pytest.mark.slow
@given(st.lists(st.sampled_from([*"8246tttt*xrgbyc", "up", "left", "right"]) | CLICKS, max_size=40))
def test_the_editor_reads_back_whatever_it_writes(keys):
    editor = RicochetEditor()
    draft = editor.blank()
    editor.renderer = editor.largest((34, 67))
    for key in keys:
        try:
            draft = editor.press(draft, key)
        except Refused:
            continue
    assert editor.read(editor.write(draft)) == draft


def test_a_click_on_a_line_of_the_grid_builds_a_wall():
    editor = RicochetEditor()
    blank = editor.blank()
    editor.renderer = editor.largest((34, 67))
    assert editor.press(blank, Click(4, 10)).walls - blank.walls == {(17, "E")}
    assert editor.press(blank, Click(5, 8)).walls - blank.walls == {(17, "S")}
    assert editor.press(blank, Click(4, 8)) == blank


@pytest.mark.parametrize("renderer", RENDERERS)
def test_only_the_target_has_stars_and_only_a_robot_is_a_block(renderer):
    puzzle = random_puzzle(4)
    frame = drawn(renderer, picture_of(puzzle, []))
    stars = {
        renderer.cell_at(Click(row, column))
        for row, line in enumerate(frame.lines())
        for column, char in enumerate(line)
        if char in "★*"
    }
    assert stars == {puzzle.target.cell}
    style = frame.cell(*renderer.spot(puzzle.target.cell)).style
    assert rendition(style).background == rendition(renderer.theme.background).background
    assert not rendition(style).attributes & Style.REVERSE


def test_the_target_has_the_colour_of_its_robot():
    renderer, puzzle = renderers_for(Theme(ALL_ABILITIES))[-2], random_puzzle(4)
    for robot, colour in enumerate(("red", "green", "blue", "yellow")):
        target = puzzle.target._replace(colour=colour)
        frame = drawn(renderer, picture_of(puzzle._replace(target=target), []))
        star, piece = (
            frame.cell(*renderer.spot(cell)) for cell in (target.cell, puzzle.robots[robot])
        )
        assert star.text == "★"
        assert rendition(star.style).foreground == rendition(piece.style).background

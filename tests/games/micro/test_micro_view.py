"""Micro Robots' screens, in every phase, on every kind of terminal and at every size."""

import re

import pytest

from robots.crt import Click, Frame
from robots.crt.draw.abilities import ALL_ABILITIES, Abilities
from robots.engine.rules import Setup
from robots.games.micro.board import CELLS, links
from robots.games.micro.editor import MicroEditor
from robots.games.micro.rules import MicroRulesV2
from robots.games.micro.view import HeldTile, MicroView
from robots.games.tabletop.document import Document
from robots.games.tabletop.editor import EditorScene
from tests.support.contrast import faint_text

TERMINALS = {
    "256": ALL_ABILITIES,
    "8": ALL_ABILITIES._replace(colours=8),
    "8, no Unicode": ALL_ABILITIES._replace(colours=8, unicode=False),
    "dec": Abilities(line_drawing=True, reverse=True, slow=True),
    "plain": Abilities(slow=True),
}
SIZES = [(16, 51), (24, 51), (24, 64), (24, 80), (40, 120), (50, 160), (80, 240)]
RULES = MicroRulesV2(
    Setup("micro", 1, 6, 6, {"players": ["Ann"], "computer": ["hard"], "expert": True})
)

every_terminal = pytest.mark.parametrize("abilities", TERMINALS.values(), ids=TERMINALS)
every_size = pytest.mark.parametrize("size", SIZES, ids=str)


def after(state, *moves):
    states = [state]
    for move in moves:
        states.append(RULES.apply(states[-1], move))
    return states


def one_round():
    states = after(RULES.start(), "lay 2 1", "shuffle", "buzz 0", "claim 9")
    route = RULES.shortest(states[-1])
    stray = next(
        cell for cell in CELLS if cell not in (*route, *links(states[-1].board)[route[-2]])
    )
    return states + after(states[-1], *(f"go {cell}" for cell in (*route[1:-1], stray)))


def drawn(abilities, size, state):
    view, frame = MicroView(RULES, abilities), Frame(*size)
    view.held_tile = HeldTile(0, 1)
    view.draw(frame, state)
    return view, frame


@every_terminal
@every_size
@pytest.mark.exhaustive_except("(16, 51)-*", "(24, 80)-*")
def test_all_text_is_clear_and_there_is_one_robot(abilities, size):
    for state in one_round():
        _, frame = drawn(abilities, size, state)
        assert faint_text(frame) == []
        assert re.findall(r"\[(\w\d)\]", "\n".join(frame.lines())) == list(state.route[-1:])


@every_terminal
@every_size
@pytest.mark.exhaustive_except("(16, 51)-*", "(24, 80)-*")
def test_a_click_finds_the_cell_whose_letter_is_there(abilities, size):
    state = one_round()[-1]
    view, frame = drawn(abilities, size, state)
    texts = dict.fromkeys(range(36), "")
    top, left, rows, columns = view.layout.board
    for row in range(top, top + rows):
        for column in range(left, left + columns):
            index = view.renderer.geometry.index_at(Click(row - top, column - left))
            if index is not None:
                texts[index] += frame.cell(row, column).text
    assert [cell for index, cell in enumerate(state.board) if cell[0] not in texts[index]] == []


@every_terminal
@pytest.mark.slow
def test_the_board_grows_and_stays_beside_its_prompt(abilities):
    for size in SIZES[3:]:
        view, frame = drawn(abilities, size, one_round()[2])
        board = view.layout.board
        assert board.rows >= 0.9 * size[0]
        assert frame.cursor[1] > board.left + board.columns


def test_a_computer_is_not_prompted():
    view = MicroView(RULES, ALL_ABILITIES)
    prompts = [view.prompt(state) for state in after(one_round()[2], "buzz 1", "claim 1")[1:]]
    assert prompts == ["Bot1 has buzzed", "Bot1 shows 1 move"]


@every_terminal
@every_size
@pytest.mark.exhaustive_except("(16, 51)-*", "(24, 80)-*")
def test_the_editor_is_clear_and_its_buttons_keep_still(abilities, size, tmp_path):
    editor = MicroEditor()
    editor.set_abilities(abilities)
    scene, places = EditorScene("Micro", Document(tmp_path / "b", editor), [], None), set()
    for key in "w6w6r":
        scene.press(key)
        scene.draw(frame := Frame(*size))
        assert faint_text(frame) == []
        places.add("".join(frame.lines()).index(" save "))
    assert len(places) == 1

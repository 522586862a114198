"""One record describes each game, and nothing else tells games apart."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import robots
from robots.engine.rules import Refused, Setup
from robots.games import catalog
from robots.games.micro import game as micro_game
from robots.games.micro.rules import MicroRulesV1, MicroRulesV3

ROOT = Path(robots.__file__).parent
FOLDERS = {"chase", "micro", "ricochet"}
RECORDS = {"games/catalog.py", *(f"games/{folder}/game.py" for folder in FOLDERS)}
IMPORTERS = {
    "games/catalog.py": {"chase"},  # for the variants' names
    "cli/solve.py": {"micro", "ricochet"},
    "cli/autoplay.py": {"chase"},
}
# The chase engine looks its values up by name.
ENGINE = {"games/chase/variants.py", "games/chase/rules.py"}
# Plain `Table` is the server's, and serves any board game.
GAME_CLASS = re.compile(r"\b(Chase|Micro|Ricochet|Table\w)\w*|\bState\b")


def switches(source):
    """The lines that name a game, use the table of variants, or test for a game's class."""
    nodes = list(ast.walk(ast.parse(source)))
    calls = [(ast.unparse(node.func), node.args) for node in nodes if isinstance(node, ast.Call)]
    subcommands = [args[0] for name, args in calls if name.endswith(".add_parser")]
    names = (*catalog.NAMES, *catalog.ALIASES)
    classes = [args[1] for name, args in calls if name in ("isinstance", "issubclass")]
    classes += [node.cls for node in nodes if isinstance(node, ast.MatchClass)]
    classes += [n for n in nodes if isinstance(n, ast.Compare) and "type(" in ast.unparse(n)]
    found = [node for node in classes if GAME_CLASS.search(ast.unparse(node))]
    found += [n for n in nodes if isinstance(n, ast.Name) and n.id == "VARIANTS"]
    found += [n for n in nodes if isinstance(n, ast.Constant) and n.value in names]
    # GNOME is also a terminal emulator, which the server lists beside Konsole.
    tuples = [node for node in nodes if isinstance(node, ast.Tuple)]
    emulators = [each for node in tuples if "'konsole'" in ast.unparse(node) for each in node.elts]
    # The terminal program's --cpm is named after the operating system.
    options = [args[0] for name, args in calls if name == "Option" and args]
    return [node.lineno for node in found if node not in subcommands + emulators + options]


@pytest.mark.parametrize(
    "source",
    [
        'game == "bsd"',
        '{"micro": 6}[game]',
        "game in VARIANTS",
        "isinstance(rules, Micro)",
        "type(view) is ChaseView",
    ],
)
def test_a_switch_is_noticed(source):
    assert switches(source) == [1]


def sources(part):
    """The text of each file in a folder of the package, by its path in the package."""
    paths = list((ROOT / part).rglob("*.py"))
    assert paths
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.mark.slow
def test_only_the_records_tell_games_apart():
    files = sources(".")
    assert files.keys() >= RECORDS | ENGINE
    found = {name: switches(files[name]) for name in files.keys() - RECORDS - ENGINE}
    assert {name: lines for name, lines in found.items() if lines} == {}


def imported_words(source):
    """Every part of every name that is imported, even lazily or only for type checking."""
    nodes = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom))
    return {word for node in nodes for word in re.findall(r"\w+", ast.unparse(node))}


@pytest.mark.slow
def test_only_its_own_subcommands_and_the_catalog_import_a_game():
    found = {name: imported_words(text) & FOLDERS for name, text in sources(".").items()}
    assert {name: folders for name, folders in found.items() if folders} == IMPORTERS


@pytest.mark.parametrize("part", ["ui", "engine"])
def test_the_layers_below_the_games_import_nothing_of_them(part):
    assert [name for name, text in sources(part).items() if "games" in imported_words(text)] == []


def test_each_record_is_under_its_own_name():
    assert tuple(game.name for game in catalog.games()) == catalog.NAMES


@pytest.mark.slow
def test_the_default_game_loads_no_other_and_no_bot():
    code = (
        "import sys, robots.cli.options, robots.cli.play; from robots.games import catalog;"
        "catalog.find(catalog.DEFAULT); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "robots.games.chase.scene" in loaded
    assert [
        name
        for name in loaded
        if re.match(r"robots.*(micro|ricochet|tabletop|\.bot|autoplay)", name)
    ] == []


def test_new_rules_are_one_more_entry_and_old_saves_keep_theirs(monkeypatch):
    class NoShuffling(MicroRulesV1):
        def _shuffle(self, state, _):
            raise Refused("By hand")

    def saved(move):
        match = catalog.new_match(Setup("micro", 1, 6, 6, {"players": ["A", "B"]})).autosave()
        match.play(move)
        match.close()
        return match.path

    old = saved("shuffle")
    monkeypatch.setitem(micro_game.GAME.rules, 4, NoShuffling)
    for path, rules in ((old, MicroRulesV3), (saved("side B"), NoShuffling)):
        *_, (_, match) = catalog.replay(path)
        assert type(match.rules) is rules

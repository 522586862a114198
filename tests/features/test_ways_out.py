"""Output that cannot be written, Ctrl-C while starting, loops of links, and exports."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from robots.crt.stored import settings
from robots.crt.stored.files import store
from robots.crt.stored.folders import data_folder, settings_file, terminals_folder
from robots.engine import savefile, saves, scores
from tests.support.screens import command, run

SAMPLES = Path(__file__).parents[1] / "samples"
GAME = SAMPLES / "released/data/games/cpm-practice.game"
PRINTING = [
    "cpm-robots --help",
    "cpm-robots --version",
    "cpm-robots solve micro --help",
    "cpm-robots scores",
    "cpm-robots resume --list",
    "cpm-robots replay {game} --cast -",
    "cpm-robots replay {game} --cast /dev/stdout",
    "cpm-robots autoplay minefield --games 1 --seed 1",
    "cpm-robots autoplay minefield --games 1 --seed 1 --json",
    "cpm-robots solve ricochet --seed 1 --time-limit 0.01",
    "cpm-robots solve ricochet --seed 1 --time-limit 0.01 --json",
    "cpm-robots --port loop:// --terminal vt100",
    "cpm-robots-config",
    "cpm-robots-config --help",
    "cpm-robots-config --version",
    "cpm-robots-config list",
    "cpm-robots-config show vt100",
    "cpm-robots-config check {samples}/format1.toml",
    "cpm-robots-config use xterm-256color",
    "cpm-robots-config import vt100 -o -",
]


def finish(words, **streams):
    words = [word.format(game=GAME, samples=SAMPLES) for word in words.split()]
    streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, **streams}
    result = subprocess.run(command(*words), text=True, timeout=60, **streams)
    return result.returncode, result.stderr


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def full():
    if not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    with open("/dev/full", "w") as device:
        yield device


@pytest.mark.parametrize("words", PRINTING)
@pytest.mark.exhaustive_except(
    "* --help", "* --cast -", "*--json", "*loop://*", "cpm-robots-config"
)
def test_a_closed_pipe_is_quiet_and_a_full_disk_an_error(words, closed_pipe, full):
    assert finish(words, stdout=closed_pipe) == (0, "")
    message = f"{words.split()[0]}: output: No space left on device\n"
    assert finish(words, stdout=full) == (2, message)


@pytest.mark.parametrize("program", ["cpm-robots", "cpm-robots-config"])
@pytest.mark.slow
def test_an_error_that_cannot_be_told_keeps_its_status(program, closed_pipe, full):
    assert finish(f"{program} --wrong", stderr=closed_pipe)[0] == 2
    assert finish(f"{program} --help", stdout=full, stderr=full)[0] == 2


@pytest.mark.parametrize("closed", [0, 1, 2])
@pytest.mark.parametrize(
    ("words", "status"),
    [("cpm-robots", 2), (PRINTING[7], 0), ("cpm-robots-config", 0)],
)
@pytest.mark.slow
def test_a_closed_stream_is_like_dev_null(words, status, closed):
    result = finish(words, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.close(closed))
    assert (result[0], "Traceback" in result[1]) == (status, False)


INTERRUPTED = """
import signal, sys, weakref

def plainly(*_):
    signal.raise_signal(signal.SIGINT)

def in_a_callback():
    weakref.finalize(set(), plainly)

class Finder:
    def find_spec(self, name, *_):
        if name == sys.argv[3]:
            globals()[sys.argv[2]]()

known = set(sys.modules)
entry = __import__(sys.argv[1], fromlist=["main"])
assert len(set(sys.modules) - known) == 2, "only the entry and its package"
sys.meta_path.insert(0, Finder())
sys.exit(entry.main(["--version"]))
"""


@pytest.mark.parametrize("entry", ["robots.cli", "robots_config.cli"])
@pytest.mark.parametrize("how", ["plainly", "in_a_callback"])
@pytest.mark.parametrize("during", ["robots.crt.errors", "importlib.metadata"])
@pytest.mark.exhaustive_except("robots.crt.errors-*")
def test_ctrl_c_during_an_import(entry, how, during):
    result = run(sys.executable, "-c", INTERRUPTED, entry, how, during)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "words",
    [
        "cpm-robots resume LOOP",
        "cpm-robots replay LOOP",
        "cpm-robots replay {game} --cast LOOP",
        "cpm-robots replay {game} --cast LOOP/game.cast",
        "cpm-robots micro --board LOOP",
        "cpm-robots solve ricochet LOOP",
        "cpm-robots --port LOOP --terminal vt100",
        "cpm-robots --port loop:// --terminal LOOP",
        "cpm-robots scores",
        "cpm-robots resume --list",
        "cpm-robots replay",
        "cpm-robots-config check LOOP",
        "cpm-robots-config import vt100 -o LOOP",
        "cpm-robots-config use xterm-256color",
    ],
)
@pytest.mark.slow
def test_a_loop_of_links(words, tmp_path, monkeypatch):
    loop = tmp_path / "loop"
    loop.symlink_to(loop)
    if "LOOP" not in words:
        monkeypatch.setenv("XDG_DATA_HOME", str(loop))
        monkeypatch.setenv("XDG_CONFIG_HOME", str(loop))
    status, message = finish(words.replace("LOOP", str(loop)))
    assert status in (1, 2)
    assert "symbolic links" in message
    assert len(message.splitlines()) <= 2
    assert loop.is_symlink()


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.slow
def test_a_cast_goes_into_a_pipe_and_onto_the_end_of_a_log(stream, tmp_path):
    cast = run("cpm-robots", "replay", GAME, "--cast", "-").stdout
    assert getattr(run("cpm-robots", "replay", GAME, "--cast", f"/dev/{stream}"), stream) == cast
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as file:
        finish(f"cpm-robots replay {{game}} --cast /dev/{stream}", **{stream: file})
    assert (tmp_path / "log").read_text() == "earlier\n" + cast


@pytest.mark.in_process
def test_a_cast_replaces_a_cast_but_nothing_that_is_stored(tmp_path):
    shutil.copytree(SAMPLES / "released/data", data_folder())
    settings.save(settings.Settings({}))
    store(terminals_folder() / "mine.toml", "format = 1")
    (tmp_path / "copy.txt").write_text("\n" + GAME.read_text(), encoding="utf-16")
    (tmp_path / "soft").symlink_to(settings_file())
    (tmp_path / "hard").hardlink_to(scores.score_file())
    others = saves.all_games()[0], scores.score_file(), terminals_folder() / "mine.toml"
    for path in (tmp_path / "copy.txt", tmp_path / "soft", tmp_path / "hard", *others):
        before = path.read_bytes()
        result = run("cpm-robots", "replay", GAME, "--cast", path)
        assert (result.returncode, path.read_bytes()) == (2, before)
        assert "would overwrite" in result.stderr
    cast = savefile.games_folder() / "game.cast"
    for text in ("my notes\n", '{"version": 2, "title": "My talk"}\n', "[" * 2000, "\udcff"):
        cast.write_text(text, errors="surrogateescape")
        result = run("cpm-robots", "replay", GAME, "--cast", cast)
        assert (result.returncode, cast.read_text(errors="surrogateescape")) == (2, text)
        assert "not an earlier recording" in result.stderr
    cast.write_text('{"version": 2, "title": "Cyleth"}\n')
    run("cpm-robots", "replay", GAME, "--cast", cast, check=True)
    assert "ROBOTS" in cast.read_text()


AUTOPLAY = """
import multiprocessing, os, signal, sys
from robots.games.chase import autoplay
from robots.cli import main

os.cpu_count = lambda: 2
play_all = autoplay.play_all

def with_a_death(setups):
    assert iter(setups) is setups, "games are made as they are needed"
    for count, result in enumerate(play_all(setups), 1):
        yield result
        if count == 3:
            workers = [child.pid for child in multiprocessing.active_children()]
            print(*workers, flush=True)
            os.kill(int(workers[0]) if sys.argv[1] == "worker" else os.getpid(), signal.SIGKILL)

autoplay.play_all = with_a_death
sys.exit(main("autoplay minefield --games 1000000 --seed 1 --json".split()))
"""


@pytest.mark.slow
def test_a_dead_worker_is_an_error_after_the_results_so_far():
    result = run(sys.executable, "-c", AUTOPLAY, "worker")
    points = json.loads(result.stdout.splitlines()[1])["scores"]
    alone = run("cpm-robots", "autoplay", "minefield", "--games", 1, "--seed", 3, "--json")
    assert (result.returncode, points[2:3]) == (1, json.loads(alone.stdout)["scores"])
    assert "a worker process died" in result.stderr
    assert f"--seed {1 + len(points)} " in result.stderr


@pytest.mark.slow
def test_workers_end_with_their_parent():
    result = run(sys.executable, "-c", AUTOPLAY, "parent")
    assert (result.returncode, result.stderr) == (-signal.SIGKILL, "")
    workers, deadline = result.stdout.split(), time.monotonic() + 30
    assert len(workers) == 2
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    """An orphan that has ended stays listed, as a zombie, until init collects it."""
    try:
        return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False

"""Other users of the computer cannot read visitors' codes, or what a session recorded."""

import os
import stat

import pytest

from robots.crt import open_serial
from robots.engine.rules import Setup
from robots.games import catalog
from robots.serve.limits import Limits
from robots.serve.lobby.table_files import write_table
from robots.serve.server import Server
from robots.serve.storage import tables_folder, visitors_folder
from robots.term.log import Capture, ScreenLog


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(*paths):
    return {stat.S_IMODE(path.stat().st_mode) for path in paths}


def test_new_folders_that_hold_codes_are_private():
    folder = visitors_folder() / "BCDFGH"
    match = catalog.new_match(Setup("cpm", 1, 21, 38, {})).autosave(folder)
    match.play("stay")
    match.close()
    assert write_table(tables_folder() / "1.table", b"{}") == ""
    assert modes(visitors_folder(), folder, tables_folder()) == {0o700}


@pytest.mark.slow
def test_the_server_closes_the_folders_that_were_open():
    folders = visitors_folder(), visitors_folder() / "BCDFGH", tables_folder()
    for folder in folders:
        folder.mkdir(parents=True)
    with Server([], [], Limits(), print):
        assert modes(*folders) == {0o700}


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("kind", [ScreenLog, Capture])
def test_a_recording_is_private(kind, exists, tmp_path):
    path, recording = tmp_path / "log", kind()
    if exists:
        path.write_text("earlier\n")
    recording.start(path)
    recording.close()
    assert (modes(path), path.read_text()) == ({0o600}, "earlier\n" * exists)


def test_a_spys_log_is_private(screens, tmp_path):
    with open_serial("vt100", f"spy://{screens().port}?file={tmp_path}/log"):
        pass
    assert modes(tmp_path / "log") == {0o600}

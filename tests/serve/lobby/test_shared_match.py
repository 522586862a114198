"""Whole matches between several kinds of station, with the real command and in real time."""

import json
import re
import sys
from itertools import starmap

import pytest

from robots.crt import Line, find
from robots.crt.emulator.emulator import Emulator
from robots.crt.stored import settings
from robots.engine.rules import Setup
from robots.games import catalog
from robots.serve.lobby.table_files import tables_folder
from tests.support.gateways import Sshd, Ttyd, TtydPage
from tests.support.lobby import enter_code, enter_lobby, join_table, route_keys
from tests.support.screens import Pyte, need
from tests.support.server import INVITATION, MENU

# The command, with one deal for every run. Its first route is too long for a row.
SEEDED = """
import sys
from robots.cli import main
from robots.games import catalog
catalog.new_seed = lambda: 170
sys.exit(main())
"""


class GroupTerminal(Pyte):
    """A terminal that, whenever it is read, also takes the output of all the others."""

    def __init__(self, everyone, kind=None):
        super().__init__()
        self.stream.use_utf8 = False
        self.everyone = everyone
        # pyte knows no ADM-3A, so ours stands in there.
        self.emulator = kind and Emulator(find(kind))
        everyone.append(self)

    def feed(self, data):
        (self.emulator or super()).feed(data)

    def lines(self):
        for station in self.everyone:
            station.pump()
        return self.emulator.frame.lines() if self.emulator else super().lines()

    def type(self, keys):
        super().type(keys)
        return self


class GroupBrowser(TtydPage, GroupTerminal):
    """A GroupTerminal that ttyd fills."""


@pytest.fixture
def everyone():
    stations = []
    yield stations
    for station in stations:
        station.close()


def stored_match():
    for path in tables_folder().glob("*.game"):
        *_, (_, match) = catalog.replay(path)
        return match
    (score_file,) = tables_folder().glob("*.table")
    return catalog.new_match(Setup(**json.loads(score_file.read_text())["setup"]))


def play_round(number, winner, name, *others):
    for end in (winner, *others):
        end.wait(f"Round {number}").wait("Bid:")
    match = stored_match()
    length, keys = route_keys(match.rules.puzzle(match.state))
    winner.type(f"{length}\r")
    for end in (winner, *others):
        end.wait(f"bid {length}").type("\r")
    for end in others:
        end.wait(f"{name} is showing")
    winner.wait(f"{name} to show").type(keys)
    for end in (winner, *others):
        end.wait(f"A chip for {name}").wait(f"Route ({length})")
    for end in (winner, *others):
        end.type("\r")


@pytest.mark.exhaustive
def test_a_whole_match_between_a_vt100_an_adm3a_and_telnet(everyone):
    vt100, adm3a = GroupTerminal(everyone).as_vt100(), GroupTerminal(everyone, "adm3a")
    host = GroupTerminal(everyone)
    lines = [(Line(vt100.port, 9600), "vt100", "one"), (Line(adm3a.port, 1200), "adm3a", "two")]
    settings.save(settings.load()._replace(lines=tuple(starmap(settings.SavedLine, lines))))
    host.start_console(sys.executable, "-c", SEEDED, "serve", "--log", "--telnet", "127.0.0.1:0")
    port = host.until(lambda: re.search(r"port (\d+)\s", host.text() + "\n"))[1]

    def call():
        return GroupTerminal(everyone).start_console(
            need("telnet"), "127.0.0.1", port, term="xterm"
        )

    telnet = call()
    join_table(enter_lobby(vt100), "r", "vt")
    join_table(enter_lobby(adm3a), "a", "adm")
    join_table(enter_lobby(telnet), "a", "tel")
    vt100.wait("ADM TEL").type("ccccs")  # two chips win
    play_round(1, telnet, "TEL", vt100, adm3a)

    telnet.process.kill()
    vt100.wait("Away: TEL")
    play_round(2, adm3a, "ADM", vt100)

    telnet = enter_code(call(), telnet.own_code)
    play_round(3, telnet, "TEL", vt100, adm3a)
    for end in (vt100, adm3a, telnet):
        end.wait("Winner: TEL")
    match = stored_match()
    assert (match.ended, match.state.chips) == (True, (0, 1, 2))
    vt100.type("\r").wait(MENU).type("q").wait(INVITATION)
    host.process.terminate()
    host.exit_status()
    assert "fault" not in host.text()


@pytest.mark.exhaustive
def test_a_whole_match_between_a_line_telnet_ssh_and_a_browser(everyone, socket_file):
    line, host = GroupTerminal(everyone).as_vt100(), GroupTerminal(everyone)
    saved = settings.SavedLine(Line(line.port, 9600), "vt100", "one")
    settings.save(settings.load()._replace(lines=(saved,)))
    words = "serve", "--log", "--telnet", 0, "--socket", socket_file
    host.start_console(sys.executable, "-c", SEEDED, *words).wait("socket: listening")
    port = re.search(r"port (\d+)", host.text())[1]
    with Sshd(socket_file) as sshd, Ttyd(socket_file) as ttyd:
        ssh_words = sshd.client("ssh", "table")
        telnet = GroupTerminal(everyone).start_console(need("telnet"), "127.0.0.1", port)
        ssh = GroupTerminal(everyone).start_console(*ssh_words)
        web = GroupBrowser(everyone).open(ttyd)
        ends = {"VT": line, "TEL": telnet, "SSH": ssh, "WEB": web}
        for name, end in ends.items():
            end.stream.use_utf8 = end is not line
            join_table(enter_lobby(end), "r" if end is line else "a", name.lower())
        line.wait("TEL SSH WEB").type("ccccs")  # two chips win
        for number, name in enumerate([*ends, "WEB"], 1):
            others = [end for other, end in ends.items() if other != name]
            play_round(number, ends[name], name, *others)
        for end in ends.values():
            end.wait("Winner: WEB")
        match = stored_match()
        assert (match.ended, match.state.chips) == (True, (1, 1, 1, 2))
        host.process.terminate()
        for end in (telnet, ssh, web):
            end.wait("The server is stopping")
    host.exit_status()
    assert b"fault" not in host.received

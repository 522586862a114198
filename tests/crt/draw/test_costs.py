"""No description, however extreme, may cost much time or memory."""

import tracemalloc
from dataclasses import replace

import pytest

from robots.crt import CrtError, Frame, find, update
from robots.crt.describe.params import Template
from robots.crt.draw.controls import MAX_FILL, Controls
from robots.crt.emulator.emulator import Emulator

ADM3A = find("adm3a")


def adm3a_with(**output):
    return replace(ADM3A, output={**ADM3A.output, **output}, delays={})


def peak_megabytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_delays_that_add_up_to_minutes_are_refused():
    with pytest.raises(CrtError, match=r"output\.right: its delays add up"):
        adm3a_with(right=b"\f" + b"$<5000>" * 146)


def test_a_string_past_the_limit_is_not_compiled():
    with pytest.raises(CrtError, match="1024 bytes"):
        Template(b"%t" * 500_000, 2)


@pytest.mark.parametrize(
    ("baud", "delays", "fill"),
    [(9600, 12, 57_600), (115_200, 1, 57_600), (4_000_000, 1, MAX_FILL), (4_000_000, 8, MAX_FILL)],
)
def test_fill_is_whole_up_to_its_limit(baud, delays, fill):
    controls = Controls(adm3a_with(clear=b"\x1a" + b"$<5000>" * delays), baud)
    assert controls.get("clear") == b"\x1a" + bytes(fill)


@pytest.mark.parametrize("baud", [9600, 4_000_000])
def test_slow_steps_take_little_memory(baud):
    slow = adm3a_with(**{way: ADM3A.output[way] + b"$<5000>" * 12 for way in ("right", "left")})
    frame = Frame(24, 80)
    for n in range(120):
        frame.put(n % 24, n * 37 % 79, "+")
    assert peak_megabytes(lambda: update(slow, None, frame, baud)) < 5


@pytest.mark.slow
def test_slow_addresses_are_not_all_remembered():
    controls = Controls(adm3a_with(address=ADM3A.output["address"] + b"$<5000>"), 4_000_000)
    assert (
        peak_megabytes(lambda: sum(len(controls.address(*divmod(n, 80))) for n in range(1920))) < 40
    )


def test_a_long_address_is_cheap_to_emulate():
    long = adm3a_with(address=ADM3A.output["address"] + b"x" * 900)
    assert peak_megabytes(lambda: Emulator(long)) < 10


def test_the_window_is_checked_before_the_emulator_is_made(tmp_path, console):
    # Tabling this address for a million cells would take many minutes.
    address = "%p1%d;%p2%d" + "%p1%Pa" * 160
    path = tmp_path / "huge.toml"
    path.write_text(
        f"format = 1\nname = 'huge'\n[screen]\nrows = 1000\ncolumns = 1000\n"
        f"[output]\naddress = '{address}'\n"
    )
    console("--emulate", path).wait("1000x1000")

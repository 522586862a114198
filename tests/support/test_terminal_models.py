"""The models show what their firmware showed, even where that was not what was intended."""

import json
from pathlib import Path

import pytest

from tests.support import terminal_models as models
from tests.support.vt100 import Cable

SAMPLE = Path(__file__).parents[1] / "samples/other-firmware.jsonl"
RECORDED = [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]
MODELS = {
    "kaypro2": models.KayproII, "kaypro84": models.Kaypro84, "osborne": models.Osborne1,
    "vt52": models.VT52, "h19": models.H19, "tvi912": models.TeleVideo912,
}  # fmt: skip


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['firmware']}: {case['why']}")
def test_a_model_shows_the_recorded_screen(case):
    switches = {"automatic_cr_lf": True} if "S4-1" in case["why"] else {}
    model = MODELS[case["firmware"]](**switches)
    # Of the computers' screens, only this one was recorded with a terminal program's losses.
    if isinstance(model, models.Kaypro | models.Osborne1) and "unbuffered" not in case["why"]:
        model.CAPACITY = len(case["bytes"])
    cable = Cable(model, case.get("baud", 9600))
    cable.write(case["bytes"].encode())
    cable.run_to(5)
    shown = {str(n): line.rstrip() for n, line in enumerate(model.lines(), 1) if line.strip()}
    assert (shown, model.unknown) == (case["rows"], [])
    assert case["cursor"] in (None, [model.row + 1, model.column + 1])

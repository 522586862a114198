import os

import pytest

from robots import settings
from robots.crt import CrtError, Line

FORMAT_1 = """format = 1
[console]
oddterm = "vt52"
[line]
port = "/dev/ttyUSB0"
baud = 1200
framing = "7E1"
flow = "none"
terminal = "adm3a"
"""
SETTINGS = settings.Settings(
    {"oddterm": "vt52"}, Line("/dev/ttyUSB0", 1200, "7E1", "none"), "adm3a"
)


@pytest.mark.parametrize(
    "text", [FORMAT_1, FORMAT_1.replace("baud = 1200", 'BAUD = "1200"').replace("\n", "\r\n")]
)
def test_format_1_opens(text):
    settings.store(settings.settings_file(), text)
    assert settings.load() == SETTINGS


def test_a_misspelt_key_is_named():
    settings.store(settings.settings_file(), FORMAT_1.replace("baud", "boud"))
    with pytest.raises(CrtError, match="Did you mean baud"):
        settings.load()


def test_a_failed_write_changes_nothing(monkeypatch):
    settings.save(SETTINGS)
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(CrtError, match="nothing was changed"):
        settings.save(settings.Settings({}))
    assert settings.load() == SETTINGS
    assert os.listdir(settings.settings_file().parent) == ["settings.toml"]

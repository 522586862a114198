import contextlib
import tempfile
from pathlib import Path

import pytest

from tests.support.server import ServerHarness


@pytest.fixture
def socket_file():
    # Not in tmp_path, because a socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "socket")


@pytest.fixture
def unchecked_harness(tmp_path, monkeypatch):
    with contextlib.closing(ServerHarness(tmp_path, monkeypatch)) as harness:
        yield harness


@pytest.fixture
def harness(unchecked_harness):
    """A server that hides a bug from its visitors must not hide it from a test."""
    yield unchecked_harness
    unchecked_harness.stop()
    assert not unchecked_harness.faults()

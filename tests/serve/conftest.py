import contextlib

import pytest

from tests.support.served import Served


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    with contextlib.closing(Served(tmp_path, monkeypatch)) as served:
        yield served


@pytest.fixture
def served(faulty):
    """A server that hides a bug from its visitors must not hide it from a test."""
    yield faulty
    faulty.stop()
    assert not faulty.faults()

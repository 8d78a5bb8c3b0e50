import pytest

from experiments.core.play import practising


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch, learner_by_default):
    """The cache of practice, which starts empty."""
    monkeypatch.chdir(tmp_path)
    held = {}

    class Cache:
        read, write = held.get, held.__setitem__
        discard = staticmethod(lambda name: held.pop(name, None))

    monkeypatch.setattr(practising, "cache", Cache)
    return held

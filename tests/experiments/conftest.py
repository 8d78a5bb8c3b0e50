import sys

import pytest

from experiments import cli


@pytest.fixture
def ogresim(monkeypatch, capsys):
    def call(*args):
        monkeypatch.setattr(sys, "argv", ["ogresim", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return call

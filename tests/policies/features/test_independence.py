"""The features can serve any player."""

import re
from pathlib import Path

import policies.features


def test_no_feature_imports_a_player_or_reads_its_memory():
    forbidden = re.compile(r"from policies\.(?!features)|mind\.(weights|scratch|intent|memory)")
    files = Path(policies.features.__file__).parent.glob("*.py")
    assert [file.name for file in files if forbidden.search(file.read_text("utf-8"))] == []

"""The manual's list of keys."""

from pathlib import Path

from tools.keys_page import page

PAGE = Path(__file__).parents[2] / "docs/reference/keys.md"


def test_the_committed_page_is_the_current_one():
    """After a change of keys or of their descriptions, run `make schemas`."""
    assert PAGE.read_text(encoding="utf-8") == page()


def test_a_row_has_the_range_and_the_default_from_the_schema():
    text = page()
    assert "| `stacking` | 1 to 10 | `5` | The stacking points" in text
    assert '| `lower_columns` | `"even"`, `"odd"` | required |' in text

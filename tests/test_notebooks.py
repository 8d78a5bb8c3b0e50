from pathlib import Path

import nbclient
import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))


def charts(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws_the_charts_that_it_was_saved_with(path, monkeypatch):
    monkeypatch.setenv("OGRESIM_NOTEBOOK_GAMES", "50")
    notebook = nbformat.read(path, as_version=4)
    saved = charts(notebook)
    nbclient.execute(notebook, cwd=str(path.parent))
    assert charts(notebook) == saved > 0

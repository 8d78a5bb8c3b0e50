"""Charts with names in a script that matplotlib's own font lacks."""

import io
import warnings

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from experiments.core.charts import fonts, style

TITLE, ROW = "孤注一掷", "西军"


def forget_fonts():
    for function in (fonts._installed_fonts, fonts._fallbacks, style._inches):
        function.cache_clear()


@pytest.fixture(autouse=True)
def system_fonts(monkeypatch):
    """The paths of the system's fonts: none at first."""
    paths, listed = [], font_manager.fontManager.ttflist
    own = [entry for entry in listed if entry.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    monkeypatch.setattr(fonts, "_has_warned", False)
    forget_fonts()
    yield paths
    forget_fonts()


def write_font(path, characters):
    """A font with no bold face, which draws each of these characters as a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "triangle"])
    font.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "triangle": (1000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def drawn(title=TITLE, row=ROW):
    """A chart's SVG, after it has been drawn in each format with no warning."""
    with warnings.catch_warnings(action="error"):
        chart = style.captioned_chart(title, [], ["A method."], 1)
        chart.subplots().barh([row], [1])
        for kind in ("png", "pdf", "svg"):
            chart.savefig(image := io.BytesIO(), format=kind, bbox_inches="tight")
    return image.getvalue().decode()


def test_installed_fonts_fill_in_for_titles_and_ticks(system_fonts, tmp_path, capsys, caplog):
    (tmp_path / "Damaged.ttf").write_bytes(b"no font")
    system_fonts.append(str(tmp_path / "Damaged.ttf"))
    system_fonts.append(write_font(tmp_path / "ForTitle.ttf", TITLE))
    system_fonts.append(write_font(tmp_path / "ForRow.ttf", ROW))
    picture = drawn()
    assert picture.count('href="#ForTitle-') == len(TITLE)
    assert picture.count('href="#ForRow-') == len(ROW)
    assert (capsys.readouterr().err, caplog.messages) == ("", [])


def test_without_such_a_font_it_says_so_once(capsys, caplog):
    drawn()
    drawn("別の題")
    (line,) = capsys.readouterr().err.splitlines()
    assert "no installed font has, such as 一 孤 掷" in line
    assert caplog.messages == []


def test_european_names_need_no_search_for_fonts(capsys):
    drawn("Noël à Αθήνα", "Запад")
    assert fonts._installed_fonts.cache_info().misses == 0
    assert capsys.readouterr().err == ""

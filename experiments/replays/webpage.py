"""Writes a replay as one HTML page that needs no other file."""

import functools
import itertools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from experiments.charts.colors import SIDE_COLORS, TERRAIN_COLORS
from experiments.replays.key import LEGEND, key_of
from experiments.replays.timeline import timeline
from experiments.results.storage import make_folder, writing
from simcore.errors import InputError
from simcore.log.entries import Happening
from simcore.log.narration import PART_WORDS, heading_of

if TYPE_CHECKING:
    from experiments.results.replay import Replay

PAGE = "replay.html"
_MARK = b'<meta name="generator" content="ogresim replay">'
_HEAD_BYTES = 1024
_SCRIPTS = ("drawing", "board", "counters", "marks", "panels", "camera", "controls")
_LOSSES = ("destroyed", "captured", "part_lost", "treads_lost", "disabled", "blast")


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("experiments.replays", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("replay.html")


def _lines(log: list[Happening]) -> Iterator[dict[str, Any]]:
    depth = 0
    for number, event in enumerate(log, 1):
        name, text = event["event"], event["text"]
        depth -= name == "overrun_over"
        tone = "loss" if name in _LOSSES else "aside" if name in ("round", "overrun_over") else ""
        shown = {"text": text.strip(), "depth": depth + text.startswith(" "), "tone": tone}
        yield shown | {"number": number, "heading": heading_of(event), "side": event["side"]}
        depth += name == "overrun"


def render(replay: "Replay") -> str:
    scene = replay.scene
    colors = dict(zip(scene["sides"], SIDE_COLORS, strict=False))
    steps = itertools.groupby(_lines(replay.log), lambda line: (line["heading"], line["side"]))
    data = {
        "scene": scene,
        "frames": timeline(scene, replay.log),
        "colors": {"sides": colors, "terrain": TERRAIN_COLORS},
        "partWords": PART_WORDS,
        "result": replay.result,
    }
    return _template().render(
        replay=replay,
        colors=colors,
        steps=[(heading, side, list(lines)) for (heading, side), lines in steps],
        key=key_of(scene),
        legend=LEGEND,
        data=data,
        scripts=_SCRIPTS,
    )


def page_path(out: str | os.PathLike[str]) -> Path:
    """Where the page will go. It may replace an earlier page of ours, and nothing else."""
    path = Path(out).expanduser()
    is_folder = os.path.isdir(path) or os.fspath(out).endswith(("/", os.sep))
    if not is_folder and path.suffix.lower() in (".html", ".htm"):
        make_folder(path.parent)
    elif not is_folder and path.suffix[1:].isalpha():
        raise InputError("name a .html file, or a folder", source=f"--out {out}")
    else:
        path = make_folder(out) / PAGE
    with writing(path):
        if path.exists():
            with path.open("rb") as file:
                if _MARK not in file.read(_HEAD_BYTES):
                    cause = f"{path.name} exists, and is not a replay; name another file"
                    raise InputError(cause, source=f"--out {out}")
    return path


def write_page(path: Path, page: str) -> None:
    """Write aside and then move in, so that a failure spoils nothing."""
    with writing(path), tempfile.TemporaryDirectory(dir=path.parent) as aside:
        Path(aside, PAGE).write_text(page, encoding="utf-8")
        os.replace(Path(aside, PAGE), path)

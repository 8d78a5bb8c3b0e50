"""The manual's examples run as printed, and its links and paths lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import experiments
from experiments import cli
from experiments.core.play import practising
from simcore.dirtside.scenario.schema import DirtsideRules
from simcore.loading.cases import rule_set
from simcore.loading.map_loader import load_map
from simcore.ogre.features import RuleSwitches
from simcore.ogre.state.events import EVENT_NAMES

pytestmark = pytest.mark.usefixtures("learner_by_default")

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial/first-scenario.md"
ARCHITECTURE = ROOT / "docs/contributing/architecture.md"


def blocks(language, *pages):
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


SCRIPTS = [
    lines
    for block in blocks("sh", *PAGES)
    if (lines := [line for line in block.splitlines() if line.startswith("ogresim ")])
]
# Options that are added to a command, and so take the place of its own.
SMALL = {
    "run": "--games 5",
    "compare": "--games 5",
    "tournament": "--games 2",
    "tune": "--games 500 --confirm-games 5",
    "audit": "--games 2 --tune-games 500",
    "sweep": "--games 5",
    "balance": "--games 100",
    "price": "--games 100",
    "search": "--games 500 --top 1",
    "batch": "--games 1",
    "train": "--practice 8",
    "report": "--games 2",
    "buy": "--games 200",
    "explain": "--games 5",
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    (tmp_path / "raid.toml").write_text(blocks("toml", TUTORIAL)[0])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(practising, "_USUAL_GAMES", 2)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script[0])
def test_the_commands_of_a_block(script, monkeypatch):
    for command in script:
        words = shlex.split(command, comments=True)
        small = SMALL.get(words[1], "") + " --rebuy-games 100" * ("--rebuy" in words)
        small += " --games 1600" * ("--list" in words)
        monkeypatch.setattr(sys, "argv", words + small.split())
        with pytest.raises(SystemExit, match=r"^0$"):
            cli.main()


def test_the_readme_gives_the_same_first_steps_for_every_system(monkeypatch):
    windows, posix = (blocks(shell, ROOT / "README.md")[0].splitlines() for shell in ("bat", "sh"))
    translated = [line.replace(".venv/bin/", ".\\.venv\\Scripts\\") for line in posix]
    assert windows == [translated[0].replace("python3", "py"), *translated[1:]]
    _, install, demo, test = (line.removeprefix(".venv/bin/") for line in posix)
    workflow = (ROOT / ".github/workflows/quick.yml").read_text(encoding="utf-8")
    assert install in workflow
    assert test in workflow
    monkeypatch.setattr(sys, "argv", [*demo.split(), "--games", "5"])
    with pytest.raises(SystemExit, match=r"^0$"):
        cli.main()
    assert Path("results/demo/levels.png").exists()


def test_the_python_examples(capsys):
    for code in blocks("python", *PAGES):
        exec(code, {})
    assert "decisive attacker" in capsys.readouterr().out
    assert Path("cheap.svg").exists()


def test_the_tutorials_scenario_starts_lopsided_and_its_range_reaches_past_even():
    armor = "sides.defender.budget.armor"
    weak, strong = (experiments.run("raid.toml", set={armor: n}, games=40) for n in (4, 12))
    assert weak.score["value"].iloc[0] > 0.6 > 0.4 > strong.score["value"].iloc[0]


def test_the_example_scenario():
    Path("mine.toml").write_text(blocks("toml", ROOT / "docs/reference/scenarios.md")[0])
    result = experiments.compare("mine.toml", "mine.toml:dug-in", games=50)
    assert [run.games["relay.damage"].max() for run in result.cases] == [20, 40]


def test_the_example_map():
    Path("mine.toml").write_text(blocks("toml", ROOT / "docs/reference/maps.md")[0])
    assert load_map(Path("mine.toml")).road_ends


def test_the_example_study_and_unit_table():
    Path("study.toml").write_text(blocks("toml", ROOT / "docs/how-to/batches.md")[0])
    assert len(experiments.batch("study.toml", dry_run=True, games=1).cells) == 24
    Path("units.csv").write_text(blocks("csv", ROOT / "docs/reference/files.md")[0])
    settings = {"unit_table": "units.csv", "sides.defender.force.RAID": 1}
    forces = experiments.check("forlorn-hope", set=settings).forces.set_index("unit")
    assert forces.loc["raider", "vp"] == 8


def test_a_unit_and_a_terrain_take_only_data():
    Path("scrub.toml").write_text(blocks("toml", ARCHITECTURE)[0])
    attacks = [e for e in experiments.replay("scrub.toml").log if e["event"] == "attack"]
    first = next(attack for attack in attacks if attack["side"] == "west")
    assert first["strength"] % 3 == 0
    assert first["defense"] % 2 == 0


def test_a_rule_takes_one_module_and_its_test():
    module, test = blocks("py", ARCHITECTURE)
    shutil.copytree(ROOT / "simcore", "simcore")
    Path("simcore/ogre/addons/bailing_out.py").write_text(module)
    Path("test_bailing_out.py").write_text(test)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_ADDOPTS": ""}
    command = [sys.executable, "-m", "pytest", "test_bailing_out.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert "3 passed" in done.stdout, done.stdout


def test_every_switch_and_event_is_described():
    rules = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [*RuleSwitches.model_fields, *EVENT_NAMES]
    assert [name for name in names if f"| `{name}` |" not in rules] == []


def test_every_event_of_dirtside_is_described():
    text = (ROOT / "docs/reference/dirtside-rules.md").read_text(encoding="utf-8")
    assert [name for name in rule_set("dirtside").events if f"`{name}`" not in text] == []


def test_every_switch_and_unit_key_of_dirtside_is_described():
    text = (ROOT / "docs/reference/keys.md").read_text(encoding="utf-8")
    names = [*DirtsideRules.model_fields, *rule_set("dirtside").unit.model_fields]
    assert [name for name in names if f"| `{name}` |" not in text] == []


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Yield the file and the anchor of each link that stays within the project."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path if path else page).resolve(), anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        (page.name, path.name, anchor)
        for page in [*PAGES, ROOT / "CHANGELOG.md"]
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_index_links_to_every_page():
    index = ROOT / "docs/README.md"
    linked = {path for path, _ in links(index)}
    unlisted = {
        page.resolve() for page in PAGES if page not in (index, ROOT / "README.md")
    } - linked
    assert unlisted == set()


def test_every_source_path_in_the_manual_exists():
    pattern = r"`((?:simcore|policies|experiments|tools|tests|docs|schemas)/[\w./-]*)`"
    paths = {path for page in PAGES for path in re.findall(pattern, prose(page))}
    added_by_the_reader = {path for path in paths if "bailing_out" in path}
    assert [path for path in paths - added_by_the_reader if not (ROOT / path).exists()] == []

"""The replay page, in headless Chromium."""

from collections import Counter

import pytest
from playwright.sync_api import expect

import experiments as ex
from simcore.core.log.narration import heading_of
from simcore.core.log.position import Position
from tests.cases import ARSENAL

# Each counter: its units, its classes, and the hex that is drawn under its middle.
COUNTERS = """() => [...document.querySelectorAll("#counters .counter")].map((counter) => {
  const box = counter.querySelector(".face").getBoundingClientRect();
  const under = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const hex = under.find((element) => element.matches(".hex")).parentNode.dataset.hex;
  return [counter.dataset.units.split(" "), [...counter.classList], hex];
})"""


@pytest.fixture(scope="module")
def ogre():
    return ex.replay("mark-iii-attack")


def now(page):
    return int(page.input_value("#slider"))


def go(page, at):
    page.locator("#slider").fill(str(at))


def after(replay, event, **keys):
    """The frame of the first such event."""
    wanted = (keys | {"event": event}).items()
    return next(k for k, each in enumerate(replay.log, 1) if wanted <= each.items())


def test_keys_step_by_event_step_and_turn(visit, ogre):
    page, log = visit(ogre.to_html()), ogre.log
    start = sum(event["turn"] == 0 for event in log)
    first_step = start + sum(heading_of(e) == "Turn 1, attacker: movement" for e in log)
    turns = [sum(event["turn"] <= turn for event in log) for turn in (1, 2)]
    assert now(page) == start
    for key, at in [
        ("ArrowLeft", start - 1),
        ("ArrowRight", start),
        ("ArrowDown", first_step),
        ("ArrowUp", start),
        ("PageDown", turns[0]),
        ("Shift+ArrowDown", turns[1]),
        ("PageUp", turns[0]),
        ("Home", 0),
        ("ArrowLeft", 0),
        ("End", len(log)),
        ("ArrowRight", len(log)),
    ]:
        page.keyboard.press(key)
        assert now(page) == at, key
    assert ogre.result in page.inner_text("#caption")


def test_play_the_slider_the_log_and_a_link(visit, ogre):
    page = visit(ogre.to_html(), address="#70")
    assert now(page) == 70
    go(page, 50)
    assert page.inner_text("#log .now") == ogre.log[49]["text"].strip()
    page.keyboard.press("ArrowRight")  # the slider has the focus, and must not step as well
    assert now(page) == 51
    page.click("#log p[data-at='90']")
    assert page.inner_text("#what") == ogre.log[89]["text"].strip()
    page.select_option("#speed", label="Fast")
    go(page, len(ogre.log) - 3)
    page.keyboard.press("Space")
    expect(page.locator("#slider")).to_have_value(str(len(ogre.log)))
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize("case", ["mark-iii-attack", "forlorn-hope:advanced", ARSENAL])
def test_counters_stand_where_the_log_puts_them(visit, case):
    replay = ex.replay(case, game=1)
    page = visit(replay.to_html())
    for _ in range(8):  # out to the whole map
        page.keyboard.press("-")
    for at in [len(replay.log), now(page), *range(0, len(replay.log), len(replay.log) // 7)]:
        go(page, at)
        forces = Position(replay.scene, replay.log[:at])
        covers = {unit.cover for unit in forces.units.values()}
        expected = {n: u for n, u in forces.units.items() if u.hex and n not in covers}
        drawn = {n: rest for names, *rest in page.evaluate(COUNTERS) for n in names}
        assert drawn.keys() == expected.keys()
        for name, unit in expected.items():
            classes, place = drawn[name]
            assert place == unit.hex
            assert ("disabled" in classes) == unit.disabled
            assert ("riding" in classes) == bool(unit.carrier)
            assert "face-down" in classes or not unit.cover
    assert page.locator("#stand-in").count() == replay.scene["map"]["stand_in"]


def test_the_record_sheet_is_crossed_off(visit, ogre):
    page, sheet = visit(ogre.to_html()), ".sheet[data-unit='MK-III-1']"
    assert page.locator(f"{sheet} .box").count() == 1 + 4 + 8 + 2 + 45
    assert page.locator(f"{sheet} .lost").count() == 0
    at = after(ogre, "treads_lost")
    go(page, at)
    assert page.locator(f"{sheet} [data-part=treads] .fresh").count() == ogre.log[at - 1]["lost"]
    page.keyboard.press("End")
    unit = Position(ogre.scene, ogre.log).units["MK-III-1"]
    for part, left in (unit.parts | {"treads": unit.stock}).items():
        assert page.locator(f"{sheet} [data-part={part}] .box:not(.lost)").count() == left


def test_arrows_and_the_list_of_a_hex(visit, ogre):
    page = visit(ogre.to_html())
    for event, kind in (("attack", "fire"), ("moved", "move")):
        go(page, after(ogre, event))
        assert page.locator(f".arrow.current.{kind}").count() >= 1
    page.hover(".counter[data-units='MK-III-1']", force=True)
    assert "MK-III-1 mark-iii" in page.inner_text("#inspector")


def test_every_event_draws_and_the_ground_changes(visit):
    games = (ex.replay(ARSENAL, game=k, policy={"raiders": "random"}) for k in range(50))
    replay = next(game for game in games if any(e["event"] == "terrain" for e in game.log))
    page = visit(replay.to_html())
    assert page.locator("#mines .mine").count() > 0
    assert page.locator("#works .trench, #works .revetment").count() == 2
    page.evaluate(
        """(count) => { for (let k = 0; k < count; k++)
            document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" })) }""",
        len(replay.log),
    )
    drawn = "[...document.querySelectorAll('#terrain > g')].map((g) => g.dataset.terrain)"
    hexes = Position(replay.scene, replay.log).hexes.values()
    assert page.evaluate(drawn) == [state.terrain for state in hexes]
    page.keyboard.press("Home")
    assert page.evaluate(drawn) == list(replay.scene["map"]["terrain"].values())


def test_the_forces_of_a_war_list_its_factories_and_count_what_was_built(visit):
    replay = ex.replay("rts", set={"rules.turn_limit": 8})
    page = visit(replay.to_html())
    page.keyboard.press("End")
    owned = Counter(e["owner"] for e in replay.log if e["event"] == "founded")
    owned.subtract(e["owner"] for e in replay.log if e["event"] == "razed")
    shown = page.locator("#forces tr > :last-child").all_inner_texts()
    assert shown == ["Factories", str(owned["west"]), str(owned["east"])]
    units = replay.scene["units"].values()
    tanks = sum((unit["side"], unit["kind"]) == ("east", "light-tank") for unit in units)
    assert f"  {tanks} of LT" in str(replay)


def test_the_map_is_whole_in_set_up_and_then_follows_the_play(visit):
    page = visit(ex.replay("forlorn-hope").to_html())

    def is_whole():
        return page.locator("#view").evaluate("(view) => view.scrollHeight <= view.clientHeight")

    assert is_whole()
    for key, whole in (("ArrowRight", False), ("f", True), ("f", False)):
        page.keyboard.press(key)
        assert is_whole() == whole
    page.keyboard.press("ArrowDown")
    expect(page.locator(".counter.acting").first).to_be_in_viewport()


def test_a_narrow_window_does_not_scroll_sideways(visit, ogre):
    page = visit(ogre.to_html(), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click("#step-on")
    expect(page.locator(".counter.ogre")).to_be_in_viewport()
    page.click("#open-key")
    expect(page.locator("#key")).to_contain_text("45 treads")


def test_names_are_shown_and_never_run(visit):
    name = '</script><b id="x">&amp;{{ 1 }}'
    settings = {"name": name, "units.gev.code": "<i>'\"", "victory.attacker.name": name}
    page = visit(ex.replay(ex.Case("mark-iii-attack", set=settings, label=name)).to_html())
    assert page.inner_text("h1").startswith(name)
    assert page.locator("#x, #log i, #jump i").count() == 0
    assert "<i>'\"1" in page.text_content("#counters")


def test_a_notebook_shows_the_page(visit, ogre):
    frame = visit(ogre._repr_html_()).frame_locator("iframe")
    frame.locator("#turn-on").click()
    expect(frame.locator("#when")).to_contain_text("Turn 1")
    frame.locator("#open-key").click()
    frame.locator("#key .close").click()
    expect(frame.locator("#key")).to_be_hidden()

"""Finding one's way in the replay page: chances, jumps, search, address, camera and Key."""

import dataclasses
import re

import pytest
from playwright.sync_api import expect

import experiments as ex
from experiments.core.replays.moments import notable_events, turning_points
from tests.cases import ALARM, MELEE
from tests.experiments.conftest import FEW_GAMES
from tests.experiments.replays.test_page import after, go, now


@pytest.fixture(scope="module")
def game():
    return ex.replay("forlorn-hope", level="marginal defender", games=100)


@pytest.fixture(scope="module")
def text(game):
    return game.to_html()


def test_it_shows_the_chances_and_jumps_to_the_moments(visit, game, text):
    page, points = visit(text), turning_points(game.chances, game.log)
    assert f"from {FEW_GAMES} other games" in page.inner_text("#chances")
    page.locator("#chart button").first.click()
    assert now(page) == points[0].at
    at = int((game.chances["attacker"] - 0.4).abs().idxmin())
    go(page, at)
    shown = re.search(r"attacker (\d+)%", page.inner_text("#chances-now"))
    assert int(shown[1]) == pytest.approx(100 * game.chances["attacker"][at], abs=0.6)
    page.select_option("#jump", index=page.locator("#jump option").count() - 1)
    notable = notable_events(game.scene, game.log)
    assert now(page) == notable[-1].at
    page.keyboard.press("Home")
    for at in sorted({moment.at for moment in (*points, *notable)}):
        page.keyboard.press("n")
        assert now(page) == at
    page.keyboard.press("End")
    assert page.locator("#chances-now span").all_inner_texts() == ["attacker 0%", "defender 100%"]


def test_three_sides_have_a_band_each_and_a_game_may_have_none(visit):
    melee = ex.replay(MELEE)
    assert visit(melee.to_html()).locator("#graph .band").count() == 3
    page = visit(dataclasses.replace(melee, chance_source=None).to_html())
    assert page.locator("#chart, #chances, optgroup[label='Turning points']").count() == 0
    page.keyboard.press("n")
    assert now(page) == notable_events(melee.scene, melee.log)[0].at


def test_a_search_steps_through_the_lines_with_every_word(visit, game, text):
    page = visit(text, address="#0")
    page.keyboard.press("/")
    page.keyboard.type("inf1 >")  # its letters and its space are also keys of the page
    pattern = re.compile(r"(?=.*INF1\b).*>")
    found = [at for at, event in enumerate(game.log, 1) if pattern.match(event["text"])]
    assert (now(page), page.locator("#log .match").count()) == (0, len(found))
    for key, at in (("Enter", found[0]), ("Shift+Enter", found[-1])):
        page.keyboard.press(key)
        assert now(page) == at
    assert page.inner_text("#matches") == f"{len(found)} of {len(found)}"


def test_it_keeps_its_place_and_shows_sp_and_the_reasons(visit, game, text):
    page, at = visit(text), after(game, "damage")
    go(page, at)
    expect(page).to_have_url(re.compile(f"#{at}$"))
    page.reload()
    assert now(page) == at
    assert f"{game.log[at - 1]['left']} of 60 SP" in page.inner_text(".sheet[data-unit=depot]")
    page.click("#open-why")
    assert page.locator("#why .reasons li").all_inner_texts() == game.outcome.sentences
    page.mouse.click(2, 2)
    expect(page.locator("#why")).to_be_hidden()


def test_a_phone_keeps_the_unit_that_fires_in_sight(visit, game, text):
    shots = [(at, e) for at, e in enumerate(game.log, 1) if e["event"] == "attack"]
    at, event = max(shots, key=lambda s: abs(int(s[1]["hex"]) - int(s[1]["shots"][0]["hex"])))
    page = visit(text, 390, f"#{at}")
    firer = page.locator(f".counter[data-units~='{event['shots'][0]['unit']}']")
    for counter in (firer, page.locator(".spot")):
        expect(counter).to_be_in_viewport(ratio=0.99)
    for _ in range(6):  # until the target no longer fits
        page.keyboard.press("+")
    expect(firer).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_the_list_of_a_hex_stays_on_the_map_and_closes(visit):
    crowd = {"sides.defender.setup": "0811", "sides.defender.budget": {"armor": 0, "infantry": 15}}
    replay = dataclasses.replace(ex.replay("forlorn-hope", set=crowd), chance_source=None)
    page = visit(replay.to_html(), 390)
    page.set_viewport_size({"width": 390, "height": 600})
    page.locator(".counter[data-units='depot']").tap(force=True)
    inspector, table = page.locator("#inspector"), page.locator("#table").bounding_box()
    box = inspector.bounding_box()
    assert inspector.evaluate("(list) => list.scrollHeight") > table["height"]
    assert table["y"] <= box["y"] <= box["y"] + box["height"] <= table["y"] + table["height"]
    page.tap("#close-inspector")
    expect(inspector).to_be_hidden()


def test_the_key_lists_only_what_the_game_uses(visit):
    def key_of(case, **options):
        page = visit(dataclasses.replace(ex.replay(case, **options), chance_source=None).to_html())
        return set(page.locator("#symbols figcaption").all_text_contents()), page.text_content(
            "#key"
        )

    symbols, words = key_of("mark-iii-attack")
    assert symbols == {"clear", "crater", "ridge", "a unit lost", "disabled"}
    assert ("Ogre's treads" in words, "structure points" in words) == (True, False)
    symbols, words = key_of(ALARM, set={"end": "turns >= 1"})
    assert ("road" in symbols, "detachment relief" in words) == (True, False)

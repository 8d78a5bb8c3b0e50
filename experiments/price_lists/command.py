"""The steps of `price --list`: rough rounds, practice, the rounds that count, and a check."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    open_cases,
    whole_number,
)
from experiments.core.commands.request import Request
from experiments.core.play.practising import MOST_CASES
from experiments.core.play.study_practice import StudyPractice, check_practice_options
from experiments.core.results.run import Run
from experiments.core.statistics.intervals import Estimate
from experiments.price_lists.estimation import Estimator
from experiments.price_lists.gaps import measure_gap
from experiments.price_lists.iteration import PriceIteration, figures_in
from experiments.price_lists.mixes import MixSpace
from experiments.price_lists.notes import notes_on
from experiments.price_lists.playing import MixPlayer
from experiments.price_lists.record import (
    LISTED,
    ROUNDED,
    CasePrice,
    Gap,
    PriceListRecord,
    UnitPrice,
)
from experiments.price_lists.result import PriceList
from experiments.price_lists.rounding import ANCHOR, UNPRICED, WORTHLESS, is_found, unit_price
from experiments.price_lists.selection import Selection, select
from experiments.price_lists.verdict import no_list_verdict, verdict_of
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

USUAL_GAMES = 200_000
_LEAST_PER_FIGURE = 100  # games

# Shares of the games. Only the last rounds give the prices; the others forget the listed ones.
_BEFORE_PRACTICE = (0.03, 0.03, 0.04, 0.04)
_AFTER_PRACTICE = (0.05, 0.05, 0.08)
_MEASURING = (0.21, 0.21)
_FOR_EACH_CHECK = 0.09
_FOR_EACH_EVENING = 0.007  # before each round and each check


def _checked_games(games: int | None, selection: Selection) -> int:
    least = _LEAST_PER_FIGURE * figures_in(selection)
    games = whole_number(
        "--games", max(USUAL_GAMES, least) if games is None else games, 1, MAX_GAMES
    )
    if games < least:
        cause = f"this list needs at least {least:,} games in all, not {games:,}"
        raise InputError(cause, source="--games")
    return games


def _most_games(games: int, shares: Sequence[float]) -> int:
    return int(games * sum(share + _FOR_EACH_EVENING for share in shares))


def _play_round(search: PriceIteration, player: MixPlayer, games: int, share: float) -> None:
    search.play(player, int(share * games), int(_FOR_EACH_EVENING * games))


def _practised(search: PriceIteration, player: MixPlayer) -> MixPlayer:
    """The players after one practice for each set of sides, over mixes at the present prices."""
    groups: dict[frozenset[str], list[tuple[MixSpace, float]]] = {}
    for space, scale in zip(search.spaces(), search.rounds[-1].scales, strict=True):
        groups.setdefault(frozenset(space.buyer.case.scenario.sides), []).append((space, scale))

    def sample(group: list[tuple[MixSpace, float]]) -> Iterator[Case]:
        for space, scale in group:
            mixes = space.varied(max(1, MOST_CASES // len(group)), scale, player.rng)
            yield from (mix.case for mix in mixes)

    seated: dict[str, list[Player]] = {}
    for group in groups.values():
        own = {space.buyer.case.label: player.players[space.buyer.case.label] for space, _ in group}
        everyone = [each for players in own.values() for each in players]
        practice = StudyPractice(player.session, sample(group), everyone)
        seated |= {label: practice.seated(players) for label, players in own.items()}
    return dataclasses.replace(player, players=seated)


def _prices(search: PriceIteration, estimator: Estimator) -> list[UnitPrice]:
    estimates = estimator.final_prices() | search.worthless
    anchor = search.selection.anchor
    listed = search.selection.listed
    estimates[anchor] = Estimate(listed[anchor], listed[anchor], listed[anchor])
    support = estimator.support
    standings = dict.fromkeys(search.worthless, WORTHLESS) | {anchor: ANCHOR}
    return [
        unit_price(unit, vp, estimates.get(unit), standings.get(unit, ""), unit in support)
        for unit, vp in listed.items()
    ]


def _by_case(selection: Selection, estimator: Estimator) -> tuple[list[CasePrice], float]:
    """The prices from each buyer's games alone, and the largest lack of fit that they leave."""
    prices = []
    lack_of_fit = 0.0
    for place, buyer in enumerate(selection.buyers):
        fit = estimator.fit(place)
        lack_of_fit = max(lack_of_fit, fit.lack_of_fit)
        for unit, estimate in estimator.prices(fit).items():
            if unit in buyer.pools and unit != selection.anchor:
                vp, low, high = (max(0.0, figure) for figure in estimate)
                prices.append(CasePrice(case=buyer.label, unit=unit, vp=vp, low=low, high=high))
    return prices, lack_of_fit


def _check(
    search: PriceIteration, prices: Sequence[UnitPrice], player: MixPlayer, games: int
) -> tuple[list[Gap], list[Run]]:
    """Each buyer's gap at the listed and the rounded prices, and the runs, the rounded first."""
    selection = search.selection
    units = [line.unit for line in prices if line.standing not in UNPRICED]
    if not is_found(prices):
        lists = {LISTED: selection.listed}
        units = list(selection.listed)
    else:
        lists = {LISTED: selection.listed, ROUNDED: {p.unit: p.rounded_vp for p in prices}}
    each = games / len(selection.buyers)
    gaps = []
    runs: dict[str, list[Run]] = {ROUNDED: [], LISTED: []}
    for buyer, was_lopsided in zip(selection.buyers, search.lopsided(), strict=True):
        for name, own in lists.items():
            space = MixSpace(buyer, own, units)
            scale = player.even_scale(space, int(_FOR_EACH_EVENING * each), was_lopsided)
            if found := measure_gap(player, space, name, int(_FOR_EACH_CHECK * each), scale):
                gaps.append(found[0])
                runs[name] += found[1]
    if not gaps:
        cause = "the units that have a price make no legal mix; list others, or play more games"
        raise InputError(cause, source="--unit")
    return gaps, runs[ROUNDED] + runs[LISTED]


def price_list(
    request: Request,
    cases: Sequence[CaseLike],
    side: str | Sequence[str] | None,
    unit: str | Sequence[str] | None,
    anchor: str | None,
    games: int | None,
) -> PriceList:
    """Find one list of prices for some cases, and check it in fresh games."""
    session = request.session
    if not (opened := open_cases(cases, request.set, request.unset)):
        raise InputError("give at least one case", source="price")
    selection = select(opened, side, unit, anchor)
    games = _checked_games(games, selection)
    players = {case.label: request.players_for(case) for case in opened}
    check_practice_options(session, (each for own in players.values() for each in own))
    request.claim()

    # What comes before practice draws on its seed, so that another --seed needs no new practice.
    player = MixPlayer(session, players, np.random.default_rng([session.practice.seed or 0, 3]))
    search = PriceIteration(selection)
    with session.working("Finding rough prices", _most_games(games, _BEFORE_PRACTICE)):
        for share in _BEFORE_PRACTICE:
            _play_round(search, player, games, share)
            search.step(may_drop=False)
    player = dataclasses.replace(_practised(search, player), rng=session.rng)
    with session.working("Pricing the list", _most_games(games, _AFTER_PRACTICE + _MEASURING)):
        for share in _AFTER_PRACTICE + _MEASURING[:-1]:
            _play_round(search, player, games, share)
            search.step(may_drop=share in _AFTER_PRACTICE)
        _play_round(search, player, games, _MEASURING[-1])
    estimator = search.estimator(len(_MEASURING))
    prices = _prices(search, estimator)
    with session.working("Checking the list", _most_games(games, [_FOR_EACH_CHECK] * 2)):
        gaps, runs = _check(search, prices, player, games)

    by_case, lack_of_fit = _by_case(selection, estimator)
    even = {buyer.label: buyer.case.even for buyer in selection.buyers}
    if is_found(prices):
        verdict = verdict_of(prices, gaps, by_case, lack_of_fit, even)
    else:
        verdict = no_list_verdict(selection.anchor, estimator.surest_unit())
    findings = PriceListRecord(
        anchor=selection.anchor,
        prices=prices,
        by_case=by_case,
        gaps=gaps,
        rounds=[each.prices for each in search.rounds],
        verdict=verdict,
    )
    asked = request.provenance(*cases, list=True, anchor=anchor, side=side, unit=unit, games=games)
    label = ", ".join(case.label for case in opened)
    notes = notes_on(selection, prices, search.rounds[-1])
    return request.conclude(PriceList, asked, label, runs, findings, notes, session.played)

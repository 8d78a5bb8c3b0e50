"""Has the players buy for the budgets that a command's cases leave to them."""

import dataclasses
import json

from experiments.core.arguments import open_budgets
from experiments.core.arguments.cases import seat_players
from experiments.core.arguments.open_budgets import Bought, open_buyers, with_stand_in
from experiments.core.arguments.purchases import buyers_in
from experiments.core.play.practising import content_hash, digest
from experiments.core.play.session import Session
from experiments.core.results.engine_version import engine_version
from experiments.core.results.manifest import describe_case
from experiments.forces.double_oracle import MOST_BUYERS, DoubleOracle
from experiments.forces.force_space import Constraints, ForceSpace
from simcore.core.case import Case
from simcore.jit import cache
from simcore.messages.errors import InputError

USUAL_GAMES = 60_000


def _cache_name(session: Session, case: Case) -> str:
    record = describe_case(case, seat_players(case, ()))
    players = [seat.name for seat in record.policies.values()]
    asked = content_hash(record), players, session.practice.given(), USUAL_GAMES
    return f"purchase-{digest(engine_version(), *asked)}"


def usual_choices(case: Case, buyer: str) -> list[str]:
    """The units among which a buyer chooses by default, in a case with any stand-in in place.

    Armor units buy no Ogre and no cruise missile, unless the scenario offers the buyer one.
    """
    part, units = buyers_in(case)[buyer], case.known_units
    kinds = ForceSpace(case, buyer, Constraints()).kinds
    in_own_pools = (name for pool in part.table.pools.values() for name in pool.members)
    offered = {*(part.table.may_buy or ()), *part.purchase.counts, *in_own_pools}
    ogres = {name for name in kinds if units[name].category == "ogre"}
    if any("ogre" in test for test in part.table.only.values()):
        offered |= ogres
    launchers = {name for name in kinds if dict(units[name]).get("after_launch")}
    return [name for name in kinds if name in offered or name not in ogres | launchers]


def oracle_for(session: Session, case: Case, constraints: dict[str, Constraints]) -> DoubleOracle:
    """The search for these buyers' mixes, from a stand-in for any that has no force yet."""
    mounted = {buyer: buyers_in(case)[buyer].table.mounted for buyer in constraints}
    for buyer in (buyer for buyer in open_buyers(case) if buyer in constraints):
        case = with_stand_in(case, buyer)
    choosing = {}
    for buyer, own in constraints.items():
        own = dataclasses.replace(own, only=own.only or usual_choices(case, buyer))
        if own.only and ForceSpace(case, buyer, own).kinds:
            choosing[buyer] = own
    if len(choosing) > MOST_BUYERS:
        cause = f"the players can spend {MOST_BUYERS} buyers' budgets, and not {len(choosing)}"
        raise InputError(f"{cause}; give some a `fill`", "sides", case.label)
    return DoubleOracle(session, case, choosing, mounted)


def _buy(session: Session, case: Case) -> Bought:
    """The purchase of the default players. Its dice are apart from those of the command."""
    threads = None if session.scheduler else session.threads
    seed = session.practice.seed or 0
    own = Session(seed, threads, session.progress, session.scheduler, session.practice)
    oracle = oracle_for(own, case, dict.fromkeys(open_buyers(case), Constraints()))
    if oracle.bought:
        oracle.settle(seat_players(case, ()), USUAL_GAMES, 1)
    return oracle.bought


def spend_open_budgets(session: Session, only_if_known: bool = False) -> None:
    """Buy for the cases that have stand-ins, if any has, and then start the command again.

    With `only_if_known`, it does so only if the cache has every purchase.
    """
    purchases = open_budgets.current.get()
    if purchases is None or not (cases := purchases.wanted[len(purchases.bought) :]):
        return
    names = [_cache_name(session, case) for case in cases]
    known = list(map(cache.read, names))
    if only_if_known and None in known:
        return
    for case, name, data in zip(cases, names, known, strict=True):
        if data is None:
            cache.write(name, data := json.dumps(_buy(session, case)).encode())
        purchases.bought.append(json.loads(data))
    raise open_budgets.StartAgain

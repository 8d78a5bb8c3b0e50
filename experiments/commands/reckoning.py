"""`odds`."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from experiments.chances.armory import armory_of, bundled_armory
from experiments.chances.duels import DICE, Setting
from experiments.chances.series import Spread, follow
from experiments.chances.situation import read_situation
from experiments.chances.targets import read_riders, read_target, with_defense
from experiments.chances.terms import Term, read_terms
from experiments.chances.victims import Building, Group, Victim
from experiments.chances.volleys import Volley, has_sappers, is_beside, read_volley
from experiments.results.odds import Odds
from experiments.running.cases import CaseLike, open_case
from simcore.dirtside.files.case import DirtsideCase
from simcore.errors import InputError, blaming
from simcore.files.changes import Settings
from simcore.files.resolving import OgreCase
from simcore.state.codes import Weapon

MAX_ATTACKS = 100
_FOR_DIRTSIDE = "it is for the Dirtside rules: add a --case that is played under them"

Written = str | float


def _texts(attacks: Sequence[Written | Sequence[Written]]) -> list[str]:
    texts = [str(a) for one in attacks for a in (one if isinstance(one, list | tuple) else [one])]
    if not 1 <= len(texts) <= MAX_ATTACKS:
        raise InputError(f"give 1 to {MAX_ATTACKS} attacks, not {len(texts)}", source="odds")
    return texts


def _refuse(options: Mapping[str, object], cause: str) -> None:
    """Those of another rule set."""
    for name, value in options.items():
        if name != "terrain" and value is not None and value is not False:
            raise InputError(cause, source=f"--{name}".replace("_", "-"))


def _notes(pools: list[list[Term]], target: list[Term], victims: list[Victim]) -> Iterator[str]:
    for term in [*target, *(term for pool in pools for term in pool)]:
        if term.unit.provisional:
            yield f"The figures of {term.name} are provisional."
    if target[0].part == Weapon.CORE and target[0].unit.provisional_core:
        yield f"The defence of {target[0].name} against critical hits is provisional."
    if any(is_beside(term, target[0], victims[0].situation) for pool in pools for term in pool):
        yield "The marines are taken to be in the target's hex."
    if any(isinstance(victim, Group) and len({*victim.squads}) > 1 for victim in victims):
        yield "A D takes the squad that is named last."
    if victims[0].situation.altitude:
        yield "Fire ends once it is forced down. Whether it survives that depends on the hex."
    elif target[0].unit.flies:
        yield f"The {target[0].name} is taken to have landed; give --altitude for one in flight."
    if any(has_sappers(pool, target[0]) for pool in pools):
        yield "Engineers double the damage of all that pools with them, taken to share their hex."


def _shots_needed(victim: Victim, volleys: list[Volley]) -> Iterator[str]:
    if isinstance(victim, Building) and not volleys[1:] and 0 < volleys[0].halves < victim.limit:
        yield f"It falls to {-(-victim.limit // volleys[0].halves)} such attacks."


def _outcomes(victims: list[Victim], spread: Spread) -> dict[str, Fraction]:
    return {
        ", ".join(victim.label(harm) for victim, harm in zip(victims, state, strict=True)): chance
        for state, chance in spread.items()
    }


def _means(victims: list[Victim], spread: Spread) -> dict[str, Fraction]:
    return {
        victim.counted: sum((state[k] * chance for state, chance in spread.items()), Fraction())
        for k, victim in enumerate(victims)
        if victim.counted and victim.limit > 1 and len(spread) > 1
    }


def odds(
    *attacks: Written | Sequence[Written],
    target: Written,
    terrain: str = "clear",
    disabled: bool = False,
    riders: str | None = None,
    works: str | None = None,
    overrun: bool = False,
    spillover: bool = False,
    altitude: str | None = None,
    inches: int | None = None,
    hit: bool = False,
    hasty: bool = False,
    dug_in: bool = False,
    case: CaseLike | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
) -> Odds:
    """The exact chances of attacks made in turn on one target.

    `odds("heavy-tank+missile-tank", "gev", target="3xinfantry", terrain="town")`

    `+` pools, a bare number is a strength or a defence, and `mark-iii.main` is an Ogre's part.
    `case` and `set` change the units. An attack that the rules forbid raises `InputError`.
    `inches`, `hit`, `hasty` and `dug_in` are for a `case` under Dirtside.
    """
    texts, opened = _texts(attacks), None if case is None else open_case(case, set, unset)
    setting = {"terrain": terrain, "disabled": disabled, "riders": riders, "works": works}
    setting |= {"overrun": overrun, "spillover": spillover, "altitude": altitude}
    duel = Setting(terrain, inches, hit, hasty, dug_in)
    if isinstance(opened, DirtsideCase):
        from experiments.commands.dueling import duel_odds  # its notes bring in pandas

        _refuse(setting, "it does not apply under the Dirtside rules")
        return duel_odds(opened, texts, str(target), duel)
    _refuse(duel._asdict(), _FOR_DIRTSIDE)
    for text in filter(DICE.search, texts):
        raise InputError(_FOR_DIRTSIDE, source=text)
    armory = armory_of(opened) if isinstance(opened, OgreCase) else bundled_armory(set, unset)
    situation = read_situation(terrain, works, overrun, spillover, altitude, armory)
    with blaming(f"--target {target}"):
        aim = [with_defense(term) for term in read_terms(str(target), armory)]
        victims = [read_target(aim, situation, disabled)]
    if riders is not None:
        with blaming(f"--riders {riders}"):
            victims.append(read_riders(read_terms(str(riders), armory), aim[0], situation))
    pools, volleys = [], []
    for text in texts:
        with blaming(text):
            pools.append(read_terms(text, armory))
            volleys.append(read_volley(text, pools[-1], aim[0], situation))
    spread, readings = follow(victims, volleys)
    notes = [*armory.notes, *_notes(pools, aim, victims), *_shots_needed(victims[0], volleys)]
    return Odds(
        fired=texts,
        target=f"defence {target}" if aim[0].number is not None else str(target),
        setting=setting,
        readings=readings,
        chances=_outcomes(victims, spread),
        means=_means(victims, spread),
        notes=list(dict.fromkeys(notes)),
    )

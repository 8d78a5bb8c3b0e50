"""A side's and a detachment's terms, in words."""

from simcore.scenario.detachments import Detachment
from simcore.scenario.schema import SideTable, Turns
from simcore.scenario.sides import Side


def _arrival(part: Detachment) -> list[str]:
    table = part.table
    terms = [f"{'from' if table.roll or table.when else 'in'} turn {table.arrives}"] * bool(
        table.arrives
    )
    terms += [f"when {' '.join(table.when.split())}"] if table.when else []
    terms += [f"on a roll of {table.roll} or more"] * bool(table.roll)
    return [f"arrives {', '.join(terms)}"] * bool(terms)


def _entry(part: Detachment) -> list[str]:
    table, zones = part.table, " or by ".join(part.enter)
    return [
        f"enters by {'its route' if part.follows_route else zones}"
        + f", as the {table.enter_chosen_by} chooses" * bool(table.enter_chosen_by),
        *["in column"] * table.column,
        *["may wait"] * table.may_wait,
        *[f"aboard {table.craft}"] * bool(table.craft),
    ]


def _set_up(part: Detachment, side: SideTable) -> list[str]:
    table, hexes = part.table, len(part.zone or ())
    return [
        f"sets up {table.setup or side.setup} ({hexes} hex{'es' * (hexes > 1)})",
        *[f"at least {table.keep_off} from the enemy"] * bool(table.keep_off),
        *[f"in stacks of {table.stacks}"] * bool(table.stacks),
        *[f"with {' or '.join(table.stack_with)}"] * bool(table.stack_with),
        *["in secret"] * table.secret,
        *["disguised"] * bool(table.disguise),
    ]


def detachment_terms(part: Detachment, side: SideTable) -> list[str]:
    """When and where it takes the field."""
    table = part.table
    terms = [f"option {table.option}"] * bool(table.option)
    terms += [f"stage {table.stage}"] * bool(table.stage) + _arrival(part)
    terms += _entry(part) if part.entries else _set_up(part, side) if part.zone else []
    return terms + ["mounted"] * table.mounted


def _when(turns: Turns) -> str:
    first, last = turns.first != Turns().first, turns.last != Turns().last
    return f" from turn {turns.first}" * first + f" until turn {turns.last}" * last


def _ways_out(side: Side, table: SideTable) -> list[str]:
    if side.routes:
        return [f"picks one of {len(side.routes)} routes in secret"]
    if not table.escape:
        return ["may not escape"]
    exits = [f"exit {name} is {way.by}{_when(way)}" for name, way in table.exits.items()]
    return [f"may escape by {table.escape}{_when(table.escape_turns)}", *exits]


def side_terms(side: Side, table: SideTable) -> list[str]:
    """What holds for all its detachments."""
    terms = [f"ally of the {table.ally}"] * bool(table.ally)
    if side.options[1:]:
        way = "rolls for" if table.roll_for_option else "chooses"
        terms.append(f"{way} {' or '.join(side.options)}")
    terms += [f"at most {limit.attack} attack in {limit.region}" for limit in table.setup_limits]
    terms += ["camouflaged"] * side.camouflage
    if missiles := table.cruise_missiles:
        stock = f" and {missiles.stock} in all" * (
            "stock" in missiles.model_dump(exclude_defaults=True)
        )
        terms.append(f"cruise missiles by {missiles.enter}, {missiles.per_turn} a turn{stock}")
    terms += [f"builds {', '.join(side.builds)}"] * bool(side.builds)
    goals = ", ".join(f"{goal.aim} {goal.subject}" for goal in side.goals)
    return [*terms, *_ways_out(side, table), f"goals: {goals}"]

"""Reading a die on the combat table, and what the result does to a counter and its cargo."""

from tests.referee.charts import SOFTENED, odds_of, result_of
from tests.referee.defense import bare_defense, defense_of, spillover_defense


def read(game, event, strength, defense, stealth=0, soften=False):
    """Check the figures of one roll, and return the result that they give."""
    odds = odds_of(strength, defense)
    result = result_of(odds, game.die(event) - stealth)
    result = SOFTENED[result] if soften else result
    game.agree(event, strength=strength, defense=defense, odds=odds, result=result)
    return result


def _hit(game, event, target, strength, spills):
    """`spills` is False for aimed fire, and "bare" for suppression."""
    defense = {False: defense_of, True: spillover_defense, "bare": bare_defense}[spills](
        game, target
    )
    game.agree(event, hex=target.hex)
    stealth = -(target.altitude == "low")
    suffer(game, target, read(game, event, strength, defense, stealth, soften=spills))


def strike(game, event, target, strength, spills=False):
    """The same die is read again for the riders as one group, and for each other load."""
    _hit(game, event, target, strength, spills)
    for load in (target.pack, *target.cargo):
        if load and load.group[0] is load:
            game.owe("cargo", *load.group, strength=strength, die=event["die"], spills=spills)


def cargo(game, event):
    load = game.on_map(event["target"])
    terms = game.collect("cargo", load)
    if game.require(terms, "shares a die without cause", load):
        game.agree(event, die=terms["die"])
        _hit(game, event, load, terms["strength"], terms["spills"])


def suffer(game, target, result):
    """In an overrun each squad on foot stands alone, and a D from fire destroys."""
    if result == "D" and target.kind.ignores_d:
        return
    in_overrun = game.fight and not target.is_ferried
    members = [target] if in_overrun else list(target.group)
    shot_in_overrun = in_overrun and not game.fight.rammed and target.category != "pack"
    if result == "X" or (result == "D" and shot_in_overrun):
        for member in members:
            game.owe("destroyed", member)
    elif result == "D" and (target.is_squad or target.disabled):
        game.owe("destroyed", *members)
    elif result == "D" and target.kind.category == "vehicle":
        game.owe("disabled", target, cause="fire")

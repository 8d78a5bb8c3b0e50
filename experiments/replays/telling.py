"""Plays one game with its log on, and makes a `Replay` of it."""

from experiments.results.notes import case_notes
from experiments.results.replay import Replay
from experiments.results.run import Run
from simcore.core.engine import Engine
from simcore.ogre.log.scene import built_units, describe_scene


def tell(engine: Engine, seed: int, game: int, picked: str | None, run: Run | None) -> Replay:
    """`picked` says why this game; `run` is the stored one that it belongs to, if any."""
    case, story = engine.case, engine.narrate(seed, game)
    changes = [note for note in run.notes if note.startswith("Changed by")] if run else []
    level, scene = case.scenario.victory[story.level].name, describe_scene(case)
    if run is not None and run.record.played_for:
        changes.append(f"The game was played as {level}, and has since been rescored.")
        level = str(run._rows.span(game, game + 1)["level"].iloc[0])
    return Replay(
        case=case,
        seed=seed,
        game=game,
        picked=picked,
        policies={s.name: p.name for s, p in zip(case.sides, engine.players, strict=True)},
        level=level,
        ending=story.ending.name.lower(),
        turns=story.turns,
        notes=changes + case_notes(case),
        scene=scene | {"units": scene["units"] | built_units(story.log)},
        log=[event | {"text": case.rule_set.describe_event(event)} for event in story.log],
    )

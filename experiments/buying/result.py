"""The result of letting the players spend a case's budgets."""

from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.core.arguments.purchases import buyer_words, side_of_buyer
from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Estimate
from experiments.forces.double_oracle import Answer
from simcore.scenario.files.toml_text import inline_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_LARGE_FALL = 0.05


def _counts(table: dict[str, float]) -> str:
    """A table of units as TOML, in which a unit's name needs no quotes."""
    return f"{{ {', '.join(f'{name} = {amount:.10g}' for name, amount in table.items())} }}"


class BuyingRecord(pydantic.BaseModel):
    """What the manifest of `buy` keeps under `study`. Each table is by buyer."""

    bought: dict[str, dict[str, Any]]  # the new keys of its table
    keys: dict[str, str]  # the path of that table
    replaced: dict[str, dict[str, list[str]]]  # the units that its `force` and its `fill` listed
    forces: dict[str, list[tuple[float, dict[str, int]]]]  # each after its chance
    answers: list[Answer]
    scores: dict[str, float]  # with the mixes, between the players that searched

    def as_toml(self) -> str:
        """Each buyer's new keys, under the heading of its table."""
        lines = ["# Put the keys under each heading in place of its `force`, `fill` and `mix`."]
        for buyer, keys in self.bought.items():
            lines += ["", f"[{self.keys[buyer]}]"]
            lines += [f"force = {_counts(keys['force'])}"] if keys["force"] else []
            lines += [f"mounted = {inline_value(keys['mounted'])}"] if "mounted" in keys else []
            entries = (f"chance = {e['chance']}, fill = {_counts(e['fill'])}" for e in keys["mix"])
            lines += ["mix = [", *(f"  {{ {entry} }}," for entry in entries), "]"]
        return "\n".join(lines) + "\n"


class Buying(Study):
    """The mix of forces that each buyer settled on, and the score with those.

    Attributes:
        settings: The keys that give the mixes, as `set` takes them.
        forces: A row for each buyer and force, with its chance.
        answers: A row for each round and buyer: its best new force, and what that gained.
        cases: One run of the case with the mixes, by players who practised it.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._record = record = BuyingRecord.model_validate(manifest.study)
        self.settings: dict[str, Any] = {}
        for buyer, keys in record.bought.items():
            # A setting is merged into a table, so it must zero what was there.
            tables = {
                key: dict.fromkeys(units, 0) | keys.get(key, {})
                for key, units in record.replaced[buyer].items()
            }
            own = {key: value for key, value in (keys | tables).items() if value != {}}
            self.settings |= {f"{record.keys[buyer]}.{key}": value for key, value in own.items()}

    def _forces(self, buyer: str) -> list[tuple[float, dict[str, int]]]:
        return sorted(self._record.forces[buyer], key=lambda pair: -pair[0])

    @property
    def forces(self) -> pd.DataFrame:
        rows = [
            (buyer, wording.force(counts), chance)
            for buyer in self._record.forces
            for chance, counts in self._forces(buyer)
        ]
        return pd.DataFrame(rows, columns=["buyer", "force", "share"]).set_index("buyer")

    @property
    def answers(self) -> pd.DataFrame:
        rows = [
            own.model_dump() | {"force": wording.force(own.force)} for own in self._record.answers
        ]
        return pd.DataFrame(rows).set_index(["practice", "round", "buyer"])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"forces": self.forces, "answers": self.answers, "score": self.cases[0].score}

    def _standing(self) -> str:
        """How far the purchase can be trusted."""
        for buyer, before in self._record.scores.items():
            after = self.cases[0]._score(side_of_buyer(buyer))
            if after.high < before and before - after.value > _LARGE_FALL:
                return (
                    f"But the {buyer_words(buyer)} scored {before:.0%} in the search, and "
                    f"{after.value:.0%} in the final games, so its purchase is not to be trusted."
                )
        last = self._record.answers[-len(self._record.bought) :]
        if gainers := [answer for answer in last if answer.is_gain]:
            best = max(gainers, key=lambda answer: answer.gain)
            return (
                f"The rounds ran out while the {buyer_words(best.buyer)} was still gaining, by "
                f"{best.gain / wording.POINT:.1f} points, so better forces may exist."
            )
        most = max(answer.high for answer in last) / wording.POINT
        if most < 0.05:
            return "The last search found no better force."
        return f"The last search found no force that gains more than {most:.1f} points."

    @property
    def verdict(self) -> str:
        sentences = []
        for buyer in self._record.forces:
            (chance, counts), *others = self._forces(buyer)
            rest = f" in {chance:.0%} of games, and {wording.counted(len(others), 'other force')}"
            rest = f"{rest} in the rest" if others else ""
            sentences.append(f"The {buyer_words(buyer)} buys {wording.force(counts)}{rest}.")
        return " ".join([*sentences, self.cases[0].verdict, self._standing()])

    def _figures(self) -> dict[str, Any]:
        run = self.cases[0]
        return {
            "policies": run.policies,
            "score": {side: run._measure(side).figures() for side in run.sides},
            "forces": [
                {"buyer": buyer, "chance": chance, "force": counts}
                for buyer in self._record.forces
                for chance, counts in self._forces(buyer)
            ],
            "answers": [answer.model_dump() for answer in self._record.answers],
            "settings": self.settings,
        }

    def plot(self) -> "Figure":
        """Each force of each buyer, by the VP that it spends on each unit."""
        from experiments.buying.chart import buying_chart

        return buying_chart(self)

    def __str__(self) -> str:
        forces = [["Buyer", "Force", "Games"]]
        forces += [
            [buyer, force, f"{share:.0%}"] for buyer, force, share in self.forces.itertuples()
        ]
        answers = [["Round", "Buyer", "Its best new force", "Gain", "95% interval"]]
        for (practice, number, buyer), force, *gain in self.answers.itertuples():
            answers.append([f"{practice}.{number}", buyer, force, *wording.points(Estimate(*gain))])
        tables = wording.table(forces, 2), wording.table(answers, 3)
        return self._printed(self._heading(), *tables, self._record.as_toml().rstrip())

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.forces, self.answers, self.notes)

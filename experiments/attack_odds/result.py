"""The exact chances of attacks on one target, under either rule set."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from experiments.core.results import wording

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


FORMAT = 1
_BAR = 30  # characters for 100%
_HEIGHTS = {"nap": "at nap-of-earth", "low": "at low altitude"}


class TableLookup(NamedTuple):
    """How an attack reads on the table, against one state that it may find the target in."""

    number: int
    attack: str
    against: str
    strength: float | None
    defense: int | None
    odds: str
    d_on: list[int]
    x_on: list[int]


def percent(chance: Fraction) -> str:
    """Only what is certain reads as 100%, and only what is impossible as 0%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 else f"{float(chance):.1%}"


def _faces(dice: list[int]) -> str:
    return "-".join(map(str, sorted({dice[0], dice[-1]}))) if dice else ""


def _cells(lookup: TableLookup) -> dict[str, str]:
    strength = "" if lookup.strength is None else f"{lookup.strength:g}"
    return {
        "Attack": f"{lookup.number}. {lookup.attack}",
        "Against": lookup.against,
        "Strength": strength,
        "Defence": "" if lookup.defense is None else str(lookup.defense),
        "Odds": lookup.odds,
        "D on": _faces(lookup.d_on),
        "X on": _faces(lookup.x_on),
    }


@dataclass(frozen=True, repr=False)
class Odds:
    """`chances` has a `Fraction` for each outcome that can happen, the mildest first."""

    fired: list[str]
    target: str
    setting: dict[str, Any]
    lookups: list[Any]  # a named tuple for each attack
    chances: dict[str, Fraction]
    means: dict[str, Fraction]
    notes: list[str]

    @property
    def heading(self) -> str:
        given = self.setting
        words = [", then ".join(self.fired), "spilling over on" if given["spillover"] else "at"]
        words += ["disabled"] * given["disabled"] + [self.target]
        words += [f"carrying {given['riders']}"] * bool(given["riders"])
        words += [_HEIGHTS[given["altitude"]]] if given["altitude"] else []
        words += [f"in {given['terrain']}"] * (given["terrain"] != "clear")
        words += [f"({given['works']})"] * bool(given["works"])
        return " ".join(words) + ", in an overrun" * bool(given["overrun"])

    def _outcomes(self) -> list[dict[str, Any]]:
        rows, rest = [], Fraction(1)
        for outcome, chance in self.chances.items():
            figures = {"fraction": str(chance), "chance": float(chance), "or_worse": float(rest)}
            rows.append({"outcome": outcome} | figures)
            rest -= chance
        return rows

    @property
    def outcomes(self) -> "pd.DataFrame":
        """By outcome: its fraction, its chance, and the chance of it or one below it."""
        import pandas as pd

        return pd.DataFrame(self._outcomes()).set_index("outcome")

    @property
    def attacks(self) -> "pd.DataFrame":
        """A row for each attack, and each size of group that it may meet."""
        import pandas as pd

        return pd.DataFrame(self.lookups)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "format": FORMAT,
            "target": self.target,
            **self.setting,
            "attacks": [lookup._asdict() for lookup in self.lookups],
            "outcomes": self._outcomes(),
            "means": {
                name: {"fraction": str(mean), "value": float(mean)}
                for name, mean in self.means.items()
            },
            "notes": self.notes,
        }

    def plot(self) -> "Figure":
        """A bar for each outcome."""
        from experiments.attack_odds.chart import odds_chart

        return odds_chart(self)

    def _attack_rows(self) -> list[list[str]]:
        """With a heading, and without the columns that are empty."""
        cells = [_cells(lookup) for lookup in self.lookups]
        used = [name for name in cells[0] if any(row[name] for row in cells)]
        return [used, *([row[name] for name in used] for row in cells)]

    def _mean_lines(self) -> list[str]:
        return [f"Mean {name}: {mean} = {float(mean):.2f}" for name, mean in self.means.items()]

    def __str__(self) -> str:
        rows, rest = [["Outcome", "", "Exactly", "Chance", "Or worse"]], Fraction(1)
        for outcome, chance in self.chances.items():
            bar = ("#" * round(_BAR * chance)).ljust(_BAR)
            rows.append([outcome, bar, str(chance), percent(chance), percent(rest)])
            rest -= chance
        attacks = self._attack_rows()
        parts = [self.heading, wording.table(attacks, 1 + ("Against" in attacks[0]))]
        parts += ["\n".join([wording.table(rows, 2), *self._mean_lines()])]
        return "\n\n".join(parts + [wording.bullets("Notes", self.notes)] * bool(self.notes))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        import pandas as pd

        names, *rows = self._attack_rows()
        attacks = pd.DataFrame(rows, columns=names).set_index("Attack")
        return wording.page(self.heading, attacks, self.outcomes, *self._mean_lines(), self.notes)


@dataclass(frozen=True, repr=False)
class DirtsideOdds(Odds):
    @property
    def heading(self) -> str:
        given = self.setting
        words = [", then ".join(self.fired), "at", self.target]
        words += [f"in {given['terrain']}"] * (given["terrain"] != "clear")
        terms = [f"at {given['inches']} inches"] * (given["inches"] is not None)
        terms += ["dug in"] * given["dug_in"] + ["after a hasty move"] * given["hasty"]
        return ", ".join([" ".join(words), *terms, *["given a hit"] * given["hit"]])

    def _attack_rows(self) -> list[list[str]]:
        rows = [
            [f"{number}. {attack}", str(times), aim, f"{chance:.1%}" * bool(aim), damage]
            for number, attack, times, aim, chance, damage in self.lookups
        ]
        return [["Attack", "Rolls", "To hit", "Hits", "Damage"], *rows]

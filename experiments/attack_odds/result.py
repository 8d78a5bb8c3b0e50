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
    """One attack on the combat table, against one state that it may find the target in."""

    number: int
    attack: str
    against: str
    strength: float | None
    defense: int | None
    odds: str
    d_on: list[int]
    x_on: list[int]


def percent(chance: Fraction) -> str:
    """A chance as a percentage. Only the certain reads as 100%, and only the impossible as 0%."""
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
    """The exact chances of attacks made in turn on one target.

    Attributes:
        fired: The attacks, as they were written.
        target: The target, as it was written.
        setting: The options that applied, such as `terrain`, by name.
        lookups: The rows of `attacks`, as named tuples.
        chances: A `Fraction` for each outcome that can happen, the mildest first.
        means: The mean losses, by what is lost, where more than one can be lost.
        notes: What was assumed, and which figures are provisional.
    """

    fired: list[str]
    target: str
    setting: dict[str, Any]
    lookups: list[Any]
    chances: dict[str, Fraction]
    means: dict[str, Fraction]
    notes: list[str]

    @property
    def heading(self) -> str:
        """The attacks, the target and the options, in words."""
        options = self.setting
        words = [", then ".join(self.fired), "spilling over on" if options["spillover"] else "at"]
        if options["disabled"]:
            words.append("disabled")
        words.append(self.target)
        if options["riders"]:
            words.append(f"carrying {options['riders']}")
        if options["altitude"]:
            words.append(_HEIGHTS[options["altitude"]])
        if options["terrain"] != "clear":
            words.append(f"in {options['terrain']}")
        if options["works"]:
            words.append(f"({options['works']})")
        text = " ".join(words)
        return f"{text}, in an overrun" if options["overrun"] else text

    def _outcomes(self) -> list[dict[str, Any]]:
        rows = []
        rest = Fraction(1)
        for outcome, chance in self.chances.items():
            figures = {"fraction": str(chance), "chance": float(chance), "or_worse": float(rest)}
            rows.append({"outcome": outcome} | figures)
            rest -= chance
        return rows

    @property
    def outcomes(self) -> "pd.DataFrame":
        """A row for each outcome: its fraction, its chance, and the chance of it or worse."""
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
        """The table of attacks, with its heading, and without the columns that are empty."""
        cells = [_cells(lookup) for lookup in self.lookups]
        used = [name for name in cells[0] if any(row[name] for row in cells)]
        return [used, *([row[name] for name in used] for row in cells)]

    def _mean_lines(self) -> list[str]:
        return [f"Mean {name}: {mean} = {float(mean):.2f}" for name, mean in self.means.items()]

    def __str__(self) -> str:
        rows = [["Outcome", "", "Exactly", "Chance", "Or worse"]]
        rest = Fraction(1)
        for outcome, chance in self.chances.items():
            bar = ("#" * round(_BAR * chance)).ljust(_BAR)
            rows.append([outcome, bar, str(chance), percent(chance), percent(rest)])
            rest -= chance
        attacks = self._attack_rows()
        text_columns = 2 if "Against" in attacks[0] else 1
        parts = [self.heading, wording.table(attacks, text_columns)]
        parts.append("\n".join([wording.table(rows, 2), *self._mean_lines()]))
        if self.notes:
            parts.append(wording.bullets("Notes", self.notes))
        return "\n\n".join(parts)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        import pandas as pd

        names, *rows = self._attack_rows()
        attacks = pd.DataFrame(rows, columns=names).set_index("Attack")
        return wording.page(self.heading, attacks, self.outcomes, *self._mean_lines(), self.notes)


@dataclass(frozen=True, repr=False)
class DirtsideOdds(Odds):
    """`Odds` under Dirtside, where each row of `attacks` gives a pair of opposed rolls."""

    @property
    def heading(self) -> str:
        options = self.setting
        parts = [f"{', then '.join(self.fired)} at {self.target}"]
        if options["terrain"] != "clear":
            parts[0] += f" in {options['terrain']}"
        if options["inches"] is not None:
            parts.append(f"at {options['inches']} inches")
        flags = {"dug_in": "dug in", "hasty": "after a hasty move", "hit": "given a hit"}
        parts += [words for name, words in flags.items() if options[name]]
        return ", ".join(parts)

    def _attack_rows(self) -> list[list[str]]:
        rows = [
            [f"{number}. {attack}", str(times), aim, f"{chance:.1%}" if aim else "", damage]
            for number, attack, times, aim, chance, damage in self.lookups
        ]
        return [["Attack", "Rolls", "To hit", "Hits", "Damage"], *rows]

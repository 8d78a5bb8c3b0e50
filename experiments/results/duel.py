"""The exact chances of attacks under Dirtside."""

from dataclasses import dataclass

from experiments.results.odds import Odds


@dataclass(frozen=True, repr=False)
class DuelOdds(Odds):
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
            for number, attack, times, aim, chance, damage in self.readings
        ]
        return [["Attack", "Rolls", "To hit", "Hits", "Damage"], *rows]

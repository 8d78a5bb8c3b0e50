"""The result of `list`: the scenarios, maps, studies, units and players that come bundled."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

import policies
from experiments.batches.grid import StudyFile, bundled_studies, find_study
from experiments.core.results import wording
from simcore.loading.cases import RULE_SET_MODULES, read_scenario, rule_set
from simcore.loading.map_loader import load_map
from simcore.ogre.scenario.unit_types import bundled_units
from simcore.ogre.scenario.units import figures
from simcore.scenario.files.reading import bundled, find, read_toml
from simcore.scenario.schema import BOARD_GAME

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _units_and_players(name: str) -> list[list[list[str]]]:
    rules = rule_set(name)
    units = [
        [f"  {kind}", f"{unit.vp:g} VP" if unit.vp else "", rules.unit_words(unit)]
        for kind, unit in rules.bundled_units().items()
    ]
    players = [[f"  {player}", words] for player, words in policies.describe(name).items()]
    under = "" if name == BOARD_GAME else f" under {rules.title}"
    return [[[f"Units{under}", "", ""], *units], [[f"Policies{under}", ""], *players]]


class Catalog:
    """What comes bundled, as tables.

    Attributes:
        scenarios: Each one's description, rule set, variants and sides.
        maps: Each one's description, whether it is a stand-in, and its shares of terrain.
        studies: Each one's description.
        units, policies: The board game's units with their figures, and its players.
    """

    def __init__(self) -> None:
        self._scenarios = {
            name: read_scenario(read_toml(find(name, "scenarios", Path())))
            for name in bundled("scenarios")
        }
        self._maps = {name: load_map(find(name, "maps", Path())) for name in bundled("maps")}
        self._studies = {
            name: find_study(path).validated(StudyFile).description
            for name, path in bundled_studies().items()
        }
        self.studies = pd.DataFrame({"description": self._studies})
        self.scenarios = pd.DataFrame(self.to_dict()["scenarios"]).set_index("name")
        self.maps = pd.DataFrame.from_dict(
            {
                name: board.file.model_dump(include={"description", "stand_in"}) | board.mix()
                for name, board in self._maps.items()
            },
            "index",
        )
        units = {name: figures(unit) for name, unit in bundled_units().items()}
        self.units = pd.DataFrame.from_dict(units, "index").convert_dtypes()
        self.policies = pd.DataFrame({"description": policies.describe()})

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "scenarios": [
                {
                    "name": name,
                    "description": scenario.description,
                    "ruleset": scenario.ruleset,
                    "variants": list(scenario.variants),
                    "sides": list(scenario.sides),
                }
                for name, scenario in self._scenarios.items()
            ],
            "maps": list(self._maps),
            "units": list(bundled_units()),
            "policies": list(policies.describe()),
            "studies": list(self._studies),
            "rulesets": {
                name: {
                    "units": list(rule_set(name).bundled_units()),
                    "policies": list(policies.describe(name)),
                }
                for name in RULE_SET_MODULES
            },
        }

    def plot(self) -> "Figure":
        """The bundled maps."""
        from experiments.core.charts.board import maps_chart

        return maps_chart(list(self._maps.values()))

    def __str__(self) -> str:
        cases = [["Scenarios", ""]]
        for name, scenario in self._scenarios.items():
            cases.append(
                [f"  {name}", f"{scenario.description} Sides: {', '.join(scenario.sides)}."]
            )
            cases += [[f"    :{v}", p.get("description", "")] for v, p in scenario.variants.items()]
        maps = [["Maps", ""]]
        for name, board in self._maps.items():
            mark = "Stand-in. " if board.file.stand_in else ""
            maps.append([f"  {name}", mark + board.file.description])
        studies = [["Studies", ""], *([f"  {name}", text] for name, text in self._studies.items())]
        sections = [cases, maps, studies]
        sections += [section for name in RULE_SET_MODULES for section in _units_and_players(name)]
        return "\n\n".join(wording.table(rows, 3) for rows in sections)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return wording.page(self.scenarios, self.maps, self.studies, self.units, self.policies)

"""The charts of an explanation, answer by answer."""

from experiments.core.charts.style import Chart
from experiments.core.results.manifest import case_of
from experiments.core.results.run import Run
from experiments.explanations.bands_chart import bands_charts
from experiments.explanations.closeness_chart import closeness_chart
from experiments.explanations.harm_chart import harm_chart, kills_chart
from experiments.explanations.reading import Findings
from experiments.explanations.scores_chart import bans_chart, reasons_chart
from experiments.explanations.set_ups_chart import set_ups_chart


def charts_of(findings: Findings, run: Run) -> dict[str, dict[str, Chart]]:
    """Each answer's charts by their names. One that has nothing to show is left out."""
    case = case_of(run.record)
    bands = bands_charts(findings.bands, case, run)
    charts: dict[str, dict[str, Chart | None]] = {
        "reasons": {"reasons": reasons_chart(findings.reasons, run)},
        "harm": {"harm": harm_chart(findings.harm, run), "kills": kills_chart(findings.harm, run)},
        "closeness": {"closeness": closeness_chart(findings.closeness, run)},
        "bands": {f"bands-{k}".removesuffix("-1"): chart for k, chart in enumerate(bands, 1)},
        "set-ups": {"set-ups": set_ups_chart(findings.set_ups, case, run)},
        "bans": {"bans": bans_chart(findings.bans, run) if findings.bans else None},
    }
    return {
        answer: {name: chart for name, chart in own.items() if chart is not None}
        for answer, own in charts.items()
    }

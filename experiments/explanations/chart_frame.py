"""The frame and the colours that the charts of an explanation share."""

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import FAINT, Chart, captioned_chart
from experiments.core.results.run import Run
from experiments.explanations.answer import Answer

_MOST_SENTENCES = 3


def answer_chart(answer: Answer, run: Run, key: str, height: float, title: str = "") -> Chart:
    """An empty chart under an answer's question and first sentences."""
    findings = [" ".join(answer.sentences()[:_MOST_SENTENCES])]
    heading = f"{run.label}: {title or answer.question}"
    return captioned_chart(heading, findings, [f"{run._heading()}.", key], height)


def color_of(run: Run, side: str | None) -> str:
    """A side's colour, or grey for none."""
    return FAINT if side is None else SIDE_COLORS[run.sides.index(side)]

"""The practice for a batch: one for each scenario in its grid, kept in its folder for a resume."""

import contextlib
import dataclasses
from collections.abc import Sequence

from experiments.batches.checkpoint import Checkpoint
from experiments.batches.grid import PlannedCell
from experiments.core.disk.files import SavedFiles
from experiments.core.play.practising import content_hash, sample_of
from experiments.core.play.session import Session
from experiments.core.play.study_practice import (
    StudyPractice,
    check_practice_options,
    will_practise,
)
from experiments.core.results.manifest import CaseRecord, PlayerRecord, case_of, describe_player
from policies.learner.practice import untrained
from policies.learner.trained import from_file
from simcore.core.engine import Player
from simcore.messages.errors import InputError


def _scenario_of(record: CaseRecord) -> tuple[str, ...]:
    return record.ruleset, str(record.scenario.get("name")), *sorted(record.policies)


def _practice_for(session: Session, cells: Sequence[PlannedCell]) -> StudyPractice:
    players = [player for cell in cells for player in cell.players]
    records = [cell.record for cell in cells] if will_practise(session, players) else []
    sample = sample_of({content_hash(record): record for record in records})
    return StudyPractice(session, map(case_of, sample.values()), players)


def _digests(records: Sequence[CaseRecord]) -> list[str]:
    return [learned.digest for record in records for learned in record.learned]


class BatchPractice:
    """Seats the learners of a batch's cells. Making one names the practice in their records."""

    def __init__(self, session: Session, cells: Sequence[PlannedCell]) -> None:
        check_practice_options(session, (player for cell in cells for player in cell.players))
        self._cells = cells
        groups: dict[tuple[str, ...], list[PlannedCell]] = {}
        for cell in cells:
            groups.setdefault(_scenario_of(cell.record), []).append(cell)
        practices = {name: _practice_for(session, own) for name, own in groups.items()}
        self._practices = [practices[_scenario_of(cell.record)] for cell in cells]
        self._by_key = {each.task.key: each for each in practices.values() if each.task}
        self._records: dict[str, PlayerRecord] = {}
        for cell, practice in zip(cells, self._practices, strict=True):
            self._record(cell, practice.named(cell.players))

    def _record(self, cell: PlannedCell, players: Sequence[Player]) -> PlannedCell:
        """Write the players that practise in a cell's record. Cells share the records of those."""
        for side, player in zip(cell.record.policies, players, strict=True):
            if player.practice is not None:
                seat = describe_player(player)
                cell.record.policies[side] = self._records.setdefault(seat.model_dump_json(), seat)
        return dataclasses.replace(cell, players=players)

    def _take_from_folder(self, checkpoint: Checkpoint) -> None:
        if not checkpoint.resumes or checkpoint.previous is None:
            return
        kept = SavedFiles(checkpoint.folder, checkpoint.previous.files)
        seats = (seat for case in checkpoint.previous.cases for seat in case.policies.values())
        for key, file in {s.practice: s.learned.file for s in seats if s.learned}.items():
            if key in self._by_key:
                with contextlib.suppress(InputError, KeyError):  # It is then practised again.
                    self._by_key[key].trained = from_file(kept[file])

    def left(self, checkpoint: Checkpoint | None) -> int:
        """How many of the scenarios have yet to be practised."""
        if checkpoint is not None:
            self._take_from_folder(checkpoint)
        practices = self._by_key.values()
        return sum(not (each.trained or (each.task and each.task.result())) for each in practices)

    def cells_to_time(self) -> list[PlannedCell]:
        """The cells, with learners that play at their usual speed and need no practice."""
        cells = []
        for cell, practice in zip(self._cells, self._practices, strict=True):
            learned = untrained(list(cell.record.policies)) if practice.task else None
            players = [
                dataclasses.replace(player, learned=learned) if player.is_unpractised else player
                for player in cell.players
            ]
            cells.append(dataclasses.replace(cell, players=players))
        return cells

    def seat(self, checkpoint: Checkpoint) -> list[PlannedCell]:
        """The cells with their practised players, whose files the folder is then to keep."""
        self._take_from_folder(checkpoint)
        cells = [
            self._record(cell, practice.seated(cell.players))
            for cell, practice in zip(self._cells, self._practices, strict=True)
        ]
        records = [cell.record for cell in cells]
        if any(checkpoint.held) and checkpoint.previous is not None:
            if _digests(checkpoint.previous.cases) != _digests(records):
                checkpoint.start_again("its players are lost, and new practice gave other ones")
        learned = (each for record in records for each in record.learned)
        checkpoint.inputs = {**checkpoint.inputs, **{e.file: e._data for e in learned if e._data}}
        return cells

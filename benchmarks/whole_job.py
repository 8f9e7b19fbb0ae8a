"""Times a simulated designer, who takes a stiff bot to one approved wording for every response.

    python -m benchmarks.whole_job valid|test SHEETS [POLICY...]

The designer's seconds are stated below. The models' are measured: they work while the designer
reads and types, and rest during a take. Whether a suggestion is approved is a separate model's
label. For those that have none, a sheet is left under SHEETS, and the clock stands until it has
been labelled as labelling.md says. Runs are saved under results/whole-job, and resume.
"""

import random
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from benchmarks.bots import Line, read_bots, record_of
from benchmarks.commands import RESULTS
from benchmarks.labelling import read_labels, wait_for_labels
from benchmarks.voice import VOICES, create
from nlg_trainer.acts.act import parse_act
from nlg_trainer.checks.literal import is_speakable
from nlg_trainer.project.project import Project
from nlg_trainer.project.records import Policy, Prompt, Recipe, Request, Settings
from nlg_trainer.research.results import Record, Run, collect
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import Lane, Report, Task, Worker
from nlg_trainer.teaching.session import Session
from nlg_trainer.teaching.wants import SUGGESTIONS

SECONDS = {"read": 0.25, "key": 0.5, "spoken": 0.5, "typed": 1.8, "transcript": 0.3, "wait": 0.1}
MISHEARD = 0.1  # Of spoken words. Each takes two keys to reach, and is typed again.
NEVER_SKIP = (Policy.DICTATE, Policy.TYPE)
CHARTED_PHRASINGS = 10


class TimedWorker(Worker):
    """Runs in simulated time: each step takes as long as it really did."""

    def __init__(self) -> None:
        super().__init__()
        self.now, self._free_at, self._is_paused = 0.0, 0.0, False
        self._lane, self._report = Lane(Models()), None

    def poll(self, patience_s: float = 0.0) -> None:
        self.now += patience_s
        while self._free_at <= self.now:
            if report := self._report:
                self._report = None
                self._deliver(report)
            if self._is_paused or not self._lane.jobs:
                self._free_at = self.now
                return
            self._report = self._step()

    def pause(self, paused: bool) -> None:
        self._is_paused = paused

    def _step(self) -> Report:
        started, report = time.perf_counter(), self._lane.step()
        self._free_at += time.perf_counter() - started
        return report

    def _start(self, number: int, task: Task[object]) -> None:
        self._lane.add(number, task.priority, task.call)

    def _stop(self, number: int) -> None:
        self._lane.jobs.pop(number, None)


class Designer:
    """Does as the app asks and advises. After three poor suggestions, they say their own line."""

    def __init__(self, project: Project, bot: str, lines: list[Line], labels: Path, sheets: Path):
        self.worker, self.spent = TimedWorker(), Counter[str]()
        self.session = Session(project, self.worker, clock=lambda: self.worker.now)
        self._bot, self._lines = bot, {line.act.signature: line for line in lines}
        self._labels, self._rng = read_labels(labels), random.Random(0)
        self._wait_for_labels = partial(wait_for_labels, labels, sheets)

    def work(self) -> None:
        session, lesson = self.session, self.session.lesson
        while lesson.responses.waiting(1):
            if lesson.is_time_to_review and lesson.settings.policy not in NEVER_SKIP:
                self._spend("key")
                session.set_reviewing(True)
            (self._review if lesson.is_reviewing else self._teach)(lesson.ask())

    def _teach(self, prompt: Prompt) -> None:
        if prompt.request is Request.SKIP:
            self._spend("key")
            self.session.send()
        else:
            self._read(prompt.template)
            self._answer(prompt, is_spoken=prompt.request is Request.DICTATE)

    def _review(self, prompt: Prompt) -> None:
        session, lesson, act = self.session, self.session.lesson, parse_act(prompt.act)
        self._read(prompt.template)
        while lesson.prompt == prompt and not prompt.wording and session.is_writing_for(act):
            self._spend("wait")
        if not lesson.prompt or lesson.prompt.act != prompt.act:
            return
        seen: list[str] = []
        while (wording := lesson.ask().wording) and len(seen) < SUGGESTIONS:
            self._read(lesson.ask().utterance)
            if self._is_shippable(self._lines[act.signature], wording):
                self._spend("key")
                session.accept()
                return
            seen.append(wording)
            if {*lesson.responses.suggested(act.signature)} <= {*seen}:
                break
            self._spend("key")
            session.show_next_wording()
        self._answer(prompt, is_spoken=is_speakable(prompt.template))

    def _answer(self, prompt: Prompt, *, is_spoken: bool) -> None:
        session, act = self.session, parse_act(prompt.act)
        text = session.book.fill(self._lines[act.signature].said, act.values) or ""
        if is_spoken:
            self.worker.pause(True)
            self._spend("key", 2)
            self._spend("spoken", len(text.split()))
            self._spend("transcript")
            self.worker.pause(False)
            heard = ["um" if self._rng.random() < MISHEARD else word for word in text.split()]
            session.hear(" ".join(heard))
            self._read(text)
            self._spend("key", 2 * heard.count("um"))
        session.write(text)
        self._spend("typed", heard.count("um") if is_spoken else len(text.split()))
        self._spend("key")
        session.send()

    def _read(self, text: str) -> None:
        """Their own lines are true, so they overrule any objection that they see."""
        self._spend("read", len(text.split()))
        if objection := self.session.objection:
            self.session.vouch()
            self._spend("key")
            self._read(objection.reason)

    def _is_shippable(self, line: Line, wording: str) -> bool:
        if (key := (self._bot, line.act.type, wording)) not in self._labels:
            responses = self.session.lesson.responses
            waiting = (self._lines[act.signature] for act in responses.waiting(1))
            suggested = {one: responses.suggested(one.act.signature) for one in waiting}
            suggested[line] = [wording, *suggested[line]]
            record = record_of(self._bot, list(self._lines.values()), suggested)
            self._labels = self._wait_for_labels(record)
        return self._labels[key] == "ok"

    def _spend(self, what: str, count: int = 1) -> None:
        self.spent[what] += count
        self.worker.poll(count * SECONDS[what])


def run(bot: str, lines: list[Line], policy: Policy, labels: Path, sheets: Path) -> list[Record]:
    """A policy that never skips needs no models, and so meets no objection from the judge."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.for_changes(create(Path(folder, "bot.nlg"), lines)) as project,
    ):
        designer = Designer(project, bot, lines, labels, sheets)
        session, lesson = designer.session, designer.session.lesson
        session.set_recipe(Recipe("large"))
        session.change_settings(Settings(policy))
        if policy not in NEVER_SKIP:
            session.start()
        designer.work()
    phrasings = accumulate(bool(turn.counts) for turn in lesson.turns)
    charted = [
        s
        for s, n in zip(lesson.progress.steps, phrasings, strict=True)
        if 0 < n <= CHARTED_PHRASINGS
    ]
    turns = Counter(
        f"{'review' if t.prompt.is_review else 'teach'} {t.answer}" for t in lesson.turns
    )
    record = {"bot": bot, "responses": len(lines), "seconds": designer.worker.now}
    bleus = {"bleu": charted[-1].bleu, "template_bleu": charted[-1].template_bleu}
    return [record | bleus | {"spent": dict(designer.spent), "turns": dict(turns)}]


def figures(records: list[Record]) -> dict[str, object]:
    """For 50 responses."""
    scale = 50 / sum(record["responses"] for record in records)
    spent, turns = (
        sum((Counter(r[key]) for r in records), Counter()) for key in ("spent", "turns")
    )
    return {
        "minutes": round(scale * sum(record["seconds"] for record in records) / 60, 1),
        "slowest bot": round(max(50 / 60 * r["seconds"] / r["responses"] for r in records), 1),
        "seconds": {what: round(scale * n * SECONDS[what]) for what, n in spent.items()},
        "turns": {kind: round(scale * n, 1) for kind, n in sorted(turns.items())},
        "BLEU": [round(fmean(r[key] for r in records), 1) for key in ("bleu", "template_bleu")],
    }


def main(split: str, sheets: str, *policies: str) -> None:
    bots = {
        b: random.Random(0).sample(own, len(own)) for b, own in read_bots(VOICES / split).items()
    }
    where = VOICES / "labels" / f"{split}.tsv", Path(sheets)
    for policy in map(Policy, policies or Policy):
        runs = [Run(bot, partial(run, bot, own, policy, *where)) for bot, own in bots.items()]
        records = collect(runs, RESULTS / "whole-job" / f"{split}-{policy}", lambda bot: None)
        print(policy, figures(records), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

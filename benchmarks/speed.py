"""Training and decoding, beside the papers' way of doing each in this code base.

    python -m benchmarks.speed CORPORA

The baseline is SC-LSTM, the quickest of the papers' networks, with one sentence a batch and one
candidate at a time. Training is timed on restaurant, to the baseline's final validation BLEU.
"""

import dataclasses
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from nlg_trainer import Generator
from nlg_trainer.experiments.corpus import Corpus
from nlg_trainer.generator import fitting
from nlg_trainer.generator.devices import use_threads
from nlg_trainer.generator.proposing import PAPER_SAMPLES, Proposer
from nlg_trainer.generator.recipes import Architecture, Device, Recipe, RecipeName
from nlg_trainer.generator.search import Search
from nlg_trainer.jobs import finish
from nlg_trainer.language.acts import Act, parse_act
from nlg_trainer.language.phrasebook import Origin
from nlg_trainer.teaching import updates

T = TypeVar("T")
BASELINE = dataclasses.replace(Recipe.named(RecipeName.PAPER, Architecture.SC_LSTM), batch=1)
BASELINE_ACTS = 60  # It takes as long for each act, so a sample will do.


def timed(call: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def trained(corpus: Corpus, recipe: Recipe, device: Device = Device.CPU) -> tuple[Generator, float]:
    with corpus.project(Origin.CORPUS, Origin.TEMPLATE) as project:
        return timed(lambda: finish(updates.train(project, recipe, device)).generator)


def one_at_a_time(generator: Generator, acts: list[Act]) -> None:
    search, proposer = Search(generator.model), Proposer(generator.model, generator.book)
    for act in (act for act in acts if generator.model.tables.knows(act.signature)):
        runs = (search.sampled([act.signature], "", 1, seed) for seed in range(PAPER_SAMPLES))
        proposer.rerank(act.signature, [phrases for (drawn,) in runs for phrases in drawn])


def decoding(name: str, corpus: Corpus, ours: Generator, baseline: Generator) -> None:
    acts = [parse_act(item.act) for item in corpus.test]
    sample = random.Random(0).sample(acts, BASELINE_ACTS)
    slow = timed(lambda: one_at_a_time(baseline, sample))[1] / len(sample)
    fast = timed(lambda: Generator(ours.book, ours.model).generate_many(acts, 5))[1] / len(acts)
    print(
        f"{name}: a file takes {1000 * fast:.1f} ms an act, against {1000 * slow:.0f} ms: "
        f"{slow / fast:.0f}x"
    )
    fresh, distinct = (
        Generator(ours.book, ours.model),
        list({a.signature: a for a in acts}.values()),
    )
    times = [timed(lambda act=act: fresh.generate(act, 5))[1] for act in distinct[:200]]
    p95 = statistics.quantiles(times, n=20)[-1]
    print(
        f"{name}: an uncached act takes {1000 * statistics.median(times):.0f} ms; "
        f"95th percentile {1000 * p95:.0f} ms",
        flush=True,
    )


def main(corpora: Path) -> None:
    use_threads(1)
    corpus = Corpus.read(corpora / "restaurant")
    validation = dataclasses.replace(corpus, test=corpus.valid).evaluator()

    def bleu(generator: Generator) -> float:
        return finish(validation.evaluate(generator)).generator.bleu

    ours, seconds = trained(corpus, Recipe())
    print(f"default: {seconds:.1f} s to validation BLEU {bleu(ours)}")
    baseline, slow = trained(corpus, BASELINE)
    print(f"baseline: {slow:.1f} s to validation BLEU {(target := bleu(baseline))}")
    usual = fitting.EPOCHS, fitting.MIN_STEPS
    for steps in (50, 100, 200, 400, 800):
        fitting.EPOCHS, fitting.MIN_STEPS = 0, steps
        short, seconds = trained(corpus, Recipe())
        if (reached := bleu(short)) >= target:
            print(
                f"default, {steps} steps: {seconds:.1f} s to {reached}: "
                f"{slow / seconds:.0f}x sooner"
            )
            break
    fitting.EPOCHS, fitting.MIN_STEPS = usual
    decoding("restaurant", corpus, ours, baseline)
    laptop = Corpus.read(corpora / "laptop")
    ours, seconds = trained(laptop, Recipe())
    print(f"laptop: trained in {seconds:.0f} s")
    # Only the length of the baseline's sentences matters to its time, so a little training does.
    decoding(
        "laptop",
        laptop,
        ours,
        trained(laptop.share(5, 0), dataclasses.replace(BASELINE, batch=32))[0],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

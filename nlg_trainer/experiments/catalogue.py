"""The experiments that `reproduce` knows."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.experiments.corpus import Corpus
from nlg_trainer.experiments.results import Figure, Record, Run
from nlg_trainer.experiments.simulation import Setup, simulate
from nlg_trainer.generator.generator import Generator
from nlg_trainer.generator.recipes import Architecture, Recipe, RecipeName
from nlg_trainer.jobs import finish
from nlg_trainer.language.phrasebook import Origin
from nlg_trainer.project.records import Policy
from nlg_trainer.teaching import updates

RIOU_MODELS = (Architecture.SC_LSTM, Architecture.ENC_DEC, Architecture.CC_LSTM)
WEN_MODELS = (Architecture.SC_LSTM, Architecture.DEEP_SC_LSTM, Architecture.ENC_DEC)
DOMAINS = ("restaurant", "hotel", "laptop")
TARGET_BLEU = 65  # A policy's run ends once it is past this.

_read = cache(Corpus.read)


class Experiment(NamedTuple):
    figure: Figure
    runs: Callable[[Path, int], Iterator[Run]]  # Given the corpora's folder and a seed.
    seeds: int


def _trained(corpus: Corpus, recipe: Recipe, parent: Generator | None = None) -> Generator:
    with corpus.project(Origin.CORPUS) as project:
        return finish(
            updates.train(project, recipe, parent=parent.model if parent else None)
        ).generator


def _scores(generator: Generator, corpus: Corpus, **labels: object) -> Record:
    scores = finish(corpus.evaluator().evaluate(generator)).generator
    return labels | {"bleu": scores.bleu, "err": scores.err, "per_act": scores.per_act}


def _paper(model: Architecture, seed: int) -> Recipe:
    return Recipe.named(RecipeName.PAPER, model, seed)


def _riou_table_1(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture) -> list[Record]:
        corpus = _read(corpora / "restaurant")
        return [_scores(_trained(corpus, _paper(model, seed)), corpus, model=model)]

    return (Run(model, partial(run, model)) for model in RIOU_MODELS)


def _wen_figure_3(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture, share: int) -> list[Record]:
        corpus = _read(corpora / "laptop")
        generator = _trained(corpus.share(share, seed), _paper(model, seed))
        return [_scores(generator, corpus, model=model, share=share)]

    return (
        Run(f"{m}-{share}", partial(run, m, share))
        for m, share in product(WEN_MODELS, (5, 10, 30, 100))
    )


def _wen_figure_4(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture) -> list[Record]:
        restaurant, hotel, laptop = (_read(corpora / domain) for domain in DOMAINS)
        generator = _trained(restaurant.pooled(hotel).pooled(laptop), _paper(model, seed))
        return [_scores(generator, _read(corpora / d), model=model, domain=d) for d in DOMAINS]

    return (Run(model, partial(run, model)) for model in WEN_MODELS)


def _adapted(
    corpora: Path, recipe: Recipe, shares: tuple[int, ...], starts: tuple[bool, ...]
) -> Iterator[Record]:
    restaurant, hotel, laptop = (_read(corpora / domain) for domain in DOMAINS)
    parent = _trained(restaurant.pooled(hotel), recipe)
    for adapts, share in product(starts, shares):
        generator = _trained(laptop.share(share, recipe.seed), recipe, parent if adapts else None)
        start = "restaurant + hotel" if adapts else "nothing"
        yield _scores(generator, laptop, model=recipe.architecture, start=start, share=share)


def _wen_figure_5(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture) -> list[Record]:
        return list(_adapted(corpora, _paper(model, seed), (1, 5, 10), (True,)))

    return (Run(model, partial(run, model)) for model in WEN_MODELS)


def _adaptation(corpora: Path, seed: int) -> Iterator[Run]:
    yield Run("default", lambda: list(_adapted(corpora, Recipe(seed=seed), (1, 5), (True, False))))


def _curve(corpora: Path, name: str, setup: Setup, until: float = 100) -> list[Record]:
    records = []
    for step, point in enumerate(simulate(_read(corpora / "restaurant").resplit(), setup)):
        records.append({"policy": name, "set WER": setup.wer, "step": step} | point._asdict())
        if point.bleu >= until:
            break
    return records


def _riou_figure_2(corpora: Path, seed: int) -> Iterator[Run]:
    policies = {
        "FcDic": (Policy.DICTATE, 0.5),
        "FcTrans": (Policy.TYPE, 0.5),
        "alpha 0.5": (Policy.EXP3, 0.5),
        "alpha 0.7": (Policy.EXP3, 0.7),
    }
    for (name, (policy, alpha)), wer in product(policies.items(), (0.05, 0.2)):
        if policy is not Policy.TYPE or wer == 0.05:  # Typing knows no WER.
            setup = Setup(policy, RecipeName.PAPER, alpha, wer, 1600, seed)
            yield Run(f"{policy}-{alpha}-{wer}", partial(_curve, corpora, name, setup))


def _policies(corpora: Path, seed: int) -> Iterator[Run]:
    for policy, wer in product(Policy, (0.05, 0.2)):
        if policy is not Policy.TYPE or wer == 0.05:
            setup = Setup(policy, wer=wer, turns=520, seed=seed)
            yield Run(f"{policy}-{wer}", partial(_curve, corpora, policy, setup, TARGET_BLEU))


_BOTH = ("bleu", "err")
_CURVES = ("policy", "set WER", "step")
EXPERIMENTS = {
    "riou-table-1": Experiment(
        Figure("Riou et al. 2017, Table 1", ("model",), "model", _BOTH), _riou_table_1, 5
    ),
    "riou-figure-2": Experiment(
        Figure("Riou et al. 2017, Figure 2", _CURVES, "policy", ("bleu",), "cost", "set WER"),
        _riou_figure_2,
        1,
    ),
    "wen-figure-3": Experiment(
        Figure("Wen et al. 2015, Figure 3", ("model", "share"), "model", _BOTH, "share"),
        _wen_figure_3,
        1,
    ),
    "wen-figure-4": Experiment(
        Figure("Wen et al. 2015, Figure 4", ("model", "domain"), "model", _BOTH, panels="domain"),
        _wen_figure_4,
        1,
    ),
    "wen-figure-5": Experiment(
        Figure("Wen et al. 2015, Figure 5", ("model", "start", "share"), "model", _BOTH, "share"),
        _wen_figure_5,
        1,
    ),
    "policies": Experiment(
        Figure(
            "Policies, with the default recipe",
            _CURVES,
            "policy",
            ("bleu",),
            "cost",
            "set WER",
            log_x=True,
        ),
        _policies,
        5,
    ),
    "adaptation": Experiment(
        Figure(
            "Adapting to laptop, with the default recipe",
            ("model", "start", "share"),
            "start",
            ("bleu",),
            "share",
        ),
        _adaptation,
        3,
    ),
}

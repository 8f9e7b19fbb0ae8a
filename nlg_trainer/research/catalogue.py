"""The experiments that `reproduce` knows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from nlg_trainer.acts.sentences import Origin
from nlg_trainer.project.records import Policy, Recipe, RecipeName
from nlg_trainer.research.corpus import Corpus
from nlg_trainer.research.results import Figure, Record, Run
from nlg_trainer.research.simulation import Setup, points
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.background.worker import InlineWorker
from nlg_trainer.teaching.session import Session
from nlg_trainer.writers.writer import Architecture

RIOU_MODELS = (Architecture.SC_LSTM, Architecture.ENC_DEC, Architecture.CC_LSTM)
WEN_MODELS = (Architecture.SC_LSTM, Architecture.DEEP_SC_LSTM, Architecture.ENC_DEC)
DOMAINS = ("restaurant", "hotel", "laptop")
TARGET_BLEU = 65  # A policy's run ends once it is past this.

_read, _models = cache(Corpus.read), cache(Models)


class Experiment(NamedTuple):
    figure: Figure
    runs: Callable[[Path, int], Iterator[Run]]  # Given the corpora's folder and a seed.
    seeds: int


@contextmanager
def _trained(corpus: Corpus, recipe: Recipe, parent: Session | None = None) -> Iterator[Session]:
    """The paper's recipe learns from the human sentences alone, and needs no plain wordings."""
    origins = [Origin.CORPUS] if recipe.is_paper else [Origin.CORPUS, Origin.TEMPLATE]
    with corpus.session(InlineWorker(_models()), recipe, *origins) as session:
        session.find_missing(download=True)
        session.finish()
        session.scheduler.train(afresh=True, parent=parent.project.path if parent else None)
        session.finish()
        yield session


def _scores(session: Session, corpus: Corpus, **labels: object) -> Record:
    scores = corpus.scores(session)
    return labels | {"bleu": scores.bleu, "err": scores.err, "per_act": scores.per_act}


def _paper(model: str, seed: int) -> Recipe:
    return Recipe(model, RecipeName.PAPER, seed)


def _riou_table_1(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture) -> list[Record]:
        with _trained(corpus := _read(corpora / "restaurant"), _paper(model, seed)) as session:
            return [_scores(session, corpus, model=model)]

    return (Run(model, partial(run, model)) for model in RIOU_MODELS)


def _wen_figure_3(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture, share: int) -> list[Record]:
        corpus = _read(corpora / "laptop")
        with _trained(corpus.share(share, seed), _paper(model, seed)) as session:
            return [_scores(session, corpus, model=model, share=share)]

    return (
        Run(f"{m}-{share}", partial(run, m, share))
        for m, share in product(WEN_MODELS, (5, 10, 30, 100))
    )


def _wen_figure_4(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture) -> list[Record]:
        restaurant, hotel, laptop = (_read(corpora / domain) for domain in DOMAINS)
        with _trained(restaurant.pooled(hotel).pooled(laptop), _paper(model, seed)) as session:
            return [_scores(session, _read(corpora / d), model=model, domain=d) for d in DOMAINS]

    return (Run(model, partial(run, model)) for model in WEN_MODELS)


def _adapted(
    corpora: Path, recipe: Recipe, shares: tuple[int, ...], starts: tuple[bool, ...]
) -> Iterator[Record]:
    restaurant, hotel, laptop = (_read(corpora / domain) for domain in DOMAINS)
    with _trained(restaurant.pooled(hotel), recipe) as parent:
        for adapts, share in product(starts, shares):
            part, start = (
                laptop.share(share, recipe.seed),
                "restaurant + hotel" if adapts else "nothing",
            )
            with _trained(part, recipe, parent if adapts else None) as session:
                yield _scores(session, laptop, model=recipe.writer, start=start, share=share)


def _wen_figure_5(corpora: Path, seed: int) -> Iterator[Run]:
    def run(model: Architecture) -> list[Record]:
        return list(_adapted(corpora, _paper(model, seed), (1, 5, 10), (True,)))

    return (Run(model, partial(run, model)) for model in WEN_MODELS)


def _adaptation(corpora: Path, seed: int) -> Iterator[Run]:
    recipe = Recipe(Architecture.TALLY_LSTM, seed=seed)
    yield Run("default", lambda: list(_adapted(corpora, recipe, (1, 5), (True, False))))


def _curve(corpora: Path, name: str, setup: Setup, until: float = 100) -> list[Record]:
    records = []
    for step, point in enumerate(points(_read(corpora / "restaurant").resplit(), setup)):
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
            setup = Setup(policy, _paper(Architecture.CC_LSTM, seed), alpha, wer, 1600)
            yield Run(f"{policy}-{alpha}-{wer}", partial(_curve, corpora, name, setup))


def _policies(corpora: Path, seed: int) -> Iterator[Run]:
    for policy, wer in product(Policy, (0.05, 0.2)):
        if policy is not Policy.TYPE or wer == 0.05:
            setup = Setup(policy, Recipe(seed=seed), wer=wer, turns=520)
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

"""BLEU and slot errors on the test splits, by an independent judge.

    python -m benchmarks.quality CORPORA JUDGE whole|few|few-paper

`whole` trains on a whole corpus. `few` teaches N random sentences after the templates, beside a
baseline that replays them; `few-paper` does so with the paper's recipe. Runs are saved, and resume.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product
from pathlib import Path

from benchmarks.corpora import (
    DOMAINS,
    RESULTS,
    bootstrapped,
    command,
    drawn,
    generated,
    judged,
    taught,
)
from nlg_trainer import Generator
from nlg_trainer.experiments import results
from nlg_trainer.experiments.corpus import Corpus
from nlg_trainer.experiments.results import Record, Run
from nlg_trainer.language.acts import Signature, parse_act
from nlg_trainer.language.clauses import MeaningError
from nlg_trainer.language.meaning import pattern_of
from nlg_trainer.language.surface import realise
from nlg_trainer.metrics.scoring import Scorer
from nlg_trainer.metrics.spelling import Spelling

SEEDS = 3
read = cache(Corpus.read)


def scores(
    judge: Path, corpus: Path, outputs: Sequence[Sequence[str]], seen: set[Signature], folder: Path
) -> Record:
    """The judge's figures; and our scorer's, for variety and for signatures outside `seen`."""
    data = read(corpus)
    acts = [parse_act(item.act) for item in data.test]
    scorer = Scorer(
        zip(acts, (item.text for item in data.test), strict=True),
        Spelling(data.spellings),
        data.keywords,
    )
    ours = scorer.score(zip(acts, outputs, strict=True))
    unseen = [
        (act, texts) for act, texts in zip(acts, outputs, strict=True) if act.signature not in seen
    ]
    extra = {
        "patterns": ours.patterns,
        "distinct n-grams %": ours.distinct_ngrams,
        "evaluate's bleu": ours.bleu,
    }
    return (
        judged(judge, corpus, outputs, folder)
        | extra
        | {"unseen acts": len(unseen), "unseen bleu": scorer.score(unseen).bleu}
    )


def whole(judge: Path, corpus: Path, seed: int) -> list[Record]:
    data, records = read(corpus), []
    with tempfile.TemporaryDirectory() as name:
        command("new", project := Path(name) / "p.nlg", "--from", corpus)
        command("train", project, "--seed", seed)
        for variety in (0, 0.5) if seed == 0 else (0,):
            outputs = generated(project, [item.act for item in data.test], "--variety", variety)
            seen = {parse_act(item.act).signature for item in data.train}
            records.append(
                {"domain": corpus.name, "variety": variety}
                | scores(judge, corpus, outputs, seen, Path(name))
            )
    return records


def replayed(corpus: Path, phrasings: Sequence[tuple[str, str]]) -> list[list[str]]:
    """The designer's latest five sentences for the act's signature, or else its template."""
    templates, patterns = Generator.load(bootstrapped(corpus)), defaultdict(list)
    for act, text in reversed(phrasings):
        with suppress(MeaningError):
            patterns[parse_act(act).signature].append(pattern_of(text, parse_act(act)))
    outputs = []
    for act in (parse_act(item.act) for item in read(corpus).test):
        said = [
            s for pattern in dict.fromkeys(patterns[act.signature]) if (s := realise(pattern, act))
        ]
        outputs.append(said[:5] or [text for text in [templates.template(act)] if text])
    return outputs


def few(judge: Path, corpus: Path, count: int, draw: int, recipe: str) -> list[Record]:
    phrasings = drawn(corpus, count, draw)
    seen = {parse_act(act).signature for act, _ in phrasings}
    with tempfile.TemporaryDirectory() as name:
        project = taught(corpus, phrasings, Path(name), recipe)
        systems = {recipe: generated(project, [item.act for item in read(corpus).test])}
        systems |= {"replay": replayed(corpus, phrasings)} if recipe == "default" else {}
        labels = {"domain": corpus.name, "N": count}
        return [
            labels | {"system": s} | scores(judge, corpus, o, seen, Path(name))
            for s, o in systems.items()
        ]


def main(corpora: Path, judge: Path, which: str) -> None:
    if which == "whole":
        keys = ("domain", "variety")
        runs = [
            Run(f"{d}-{seed}", partial(whole, judge, corpora / d, seed))
            for seed, d in product(range(SEEDS), DOMAINS)
        ]
    else:
        keys, recipe = ("domain", "N", "system"), "default" if which == "few" else "paper"
        cases = product(range(SEEDS if which == "few" else 1), DOMAINS, (25, 100, 400))
        runs = [
            Run(f"{d}-{n}-{draw}", partial(few, judge, corpora / d, n, draw, recipe))
            for draw, d, n in cases
        ]
    rows = results.averaged(
        results.collect(runs, RESULTS / which, lambda name: print(name, file=sys.stderr)), keys
    )
    for row in [rows[0].keys(), *(row.values() for row in rows)]:
        print(*row, sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])

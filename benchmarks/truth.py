"""Audits the top five utterances of made-up hotel and laptop acts, as teaching goes on.

    python -m benchmarks.truth CORPORA [SEED]

Half of the acts have signatures that the training split lacks. Samples of the utterances are saved,
to be read for fluency.
"""

import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from benchmarks import audit
from benchmarks.corpora import RESULTS, drawn, taught
from nlg_trainer import Generator, UserError
from nlg_trainer.formats.rnnlg import read_rows
from nlg_trainer.language.acts import Act, Kind, Slot, parse_act

ACTS_PER_DOMAIN = 1000
_VARIED = (
    "inform",
    "recommend",
    "inform_count",
    "inform_no_match",
    "inform_only_match",
    "confirm",
    "compare",
)


def sweep(corpus: Path, rng: random.Random) -> tuple[list[Act], dict[str, list[str]]]:
    """Training acts with other values; and the same with slots added, dropped or turned round."""
    acts = [parse_act(row[1]) for row in read_rows(corpus / "train.json")]
    values, used = defaultdict(set), defaultdict(set)
    for act in acts:
        for slot in act.slots:
            values[slot.name] |= {slot.value} - {""}
            used[act.type].add(slot.fact)
    known = {slot: sorted(own) for slot, own in values.items()}
    by_signature = {act.signature: act for act in acts}
    seen, unseen = rng.choices(list(by_signature.values()), k=ACTS_PER_DOMAIN // 2), []
    while len(unseen) < ACTS_PER_DOMAIN // 2:
        act = rng.choice([act for act in by_signature.values() if act.type in _VARIED])
        fixed = [slot for slot in act.slots if slot.name in ("name", "type", "count")]
        optional = sorted(
            f
            for f in used[act.type]
            if f.slot not in ("name", "type", "count")
            and f.kind in (Kind.TEXT, Kind.YES, Kind.NO, Kind.DONTCARE)
        )
        facts = {fact.slot: fact for fact in rng.sample(optional, rng.randint(2, 4))}.values()
        slots = [Slot(*fact) for fact in facts]
        if act.type == "compare":
            flipped = [
                s._replace(kind=rng.choice((Kind.YES, Kind.NO))) if s.kind is not Kind.TEXT else s
                for s in slots
            ]
            slots, fixed = [*slots, fixed[1], *flipped], fixed[:1]
        new = _refilled(Act(act.type, (*fixed, *slots)), known, rng)
        unseen += [new] if new.signature not in by_signature else []
    return [_refilled(act, known, rng) for act in seen] + unseen, known


def _refilled(act: Act, values: dict[str, list[str]], rng: random.Random) -> Act:
    slots: list[Slot] = []
    for slot in act.slots:
        fresh = [v for v in values[slot.name] if v not in {s.value for s in slots}] or values[
            slot.name
        ]
        slots.append(slot._replace(value=rng.choice(fresh)) if slot.kind is Kind.TEXT else slot)
    return Act(act.type, tuple(slots))


def main(corpora: Path, seed: int = 0) -> None:
    rng, firsts, others, faulty = random.Random(seed), [], [], []
    sweeps = {domain: sweep(corpora / domain, rng) for domain in ("hotel", "laptop")}
    for (domain, (acts, values)), count in product(sweeps.items(), (0, 25, 100, 400)):
        with tempfile.TemporaryDirectory() as folder:
            generator = Generator.load(
                taught(corpora / domain, drawn(corpora / domain, count, 0), Path(folder))
            )
        tally: Counter[str] = Counter()
        for act in generator.prepared(acts):
            try:
                utterances = generator.utterances(act, 5)
            except UserError as error:
                tally["refused"] += 1
                faulty.append((count, str(act), str(error), []))
                continue
            tally["utterances"] += len(utterances)
            tally["first is a fallback"] += utterances[0].is_fallback
            firsts.append((str(act), utterances[0].text))
            others += [(str(act), utterance.text) for utterance in utterances[1:]]
            slots = [
                (s.name, s.value or ("?" if s.kind is Kind.ASKED else s.kind.value))
                for s in act.slots
            ]
            for utterance in utterances:
                if found := audit.faults(
                    act.type,
                    list(dict.fromkeys(slots)) if act.type != "compare" else slots,
                    utterance.text,
                    values,
                ):
                    tally.update(fault.partition(":")[0] for fault in found)
                    faulty.append((count, str(act), utterance.text, found))
        print(domain, count, dict(tally), flush=True)
    report = {
        "first": rng.sample(firsts, 100),
        "second to fifth": rng.sample(others, 100),
        "faulty": faulty,
    }
    (RESULTS / "truth.json").write_text(json.dumps(report, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))

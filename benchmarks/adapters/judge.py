"""The judge's adapter: it learns from slips made on purpose, and then from the writers' own."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import peft
import torch
import torch.nn.functional as F  # noqa: N812
from torch import nn

from benchmarks.adapters import data
from benchmarks.adapters.data import Turn
from benchmarks.adapters.fitting import fit
from benchmarks.bots import Line
from benchmarks.labelling import CHANGES, MENDED
from nlg_trainer import hub
from nlg_trainer.acts.act import Act, Kind, identifier
from nlg_trainer.acts.wordings import fill, readout, rekeyed
from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.checks.judge import Network
from nlg_trainer.checks.verdicts import CLASSES
from nlg_trainer.devices import choose_device

BATCH, RATES = 16, (4e-4, 2.5e-4, 2e-4)
REHEARSED = 2800
BARE = 0.4  # The share of pairs that keep their placeholders.
TOP_LAYERS = r".*\.layer\.([89]|\d\d)\..*(query_proj|key_proj|value_proj|dense)"

Labelled = tuple[str, str, str]  # A plain wording, a sentence, and the class.


def load(start: Path | None) -> Network:
    network = Network(Checkpoint(hub.JUDGE.download(), classes=3), choose_device())
    entailment = network.model.classifier  # Entailed, neutral, contradicted: our classes' start.
    rows = [{"same": 0, "drops": 0, "roles": 2, "reverses": 2}.get(name, 1) for name in CLASSES]
    network.model.classifier = head = nn.Linear(entailment.in_features, len(CLASSES))
    head.load_state_dict({k: 0.5 * w[rows].float() for k, w in entailment.state_dict().items()})
    head.to(entailment.weight)
    config = peft.LoraConfig(
        r=12, lora_alpha=24, target_modules=TOP_LAYERS, modules_to_save=["classifier"]
    )
    network.model = (
        peft.PeftModel.from_pretrained(network.model, start, is_trainable=True)
        if start
        else peft.get_peft_model(network.model, config)
    )
    return network


def learn_made_slips(network: Network, sgd: Path, corpora: Path, rng: random.Random) -> None:
    _train(network, [*_made(sgd, corpora, 1.0, rng), *_minimal_pairs(rng)], RATES[0], rng)


def learn_own_slips(network: Network, sgd: Path, corpora: Path, rng: random.Random) -> None:
    pairs = [*_made(sgd, corpora, 0.4, rng), *_minimal_pairs(rng)]
    for bot in data.labelled("unseen").values():
        for line, labels in bot.items():
            pairs += (_own(line, *case, rng) for case in (labels | {line.said: "ok"}).items())
    _train(network, pairs, RATES[1], rng)


def learn_later_slips(network: Network, sgd: Path, corpora: Path, rng: random.Random) -> None:
    """Some of each line's candidates and their corrections, with some earlier pairs again."""
    pairs = rng.sample([*_made(sgd, corpora, 0.2, rng), *_minimal_pairs(rng)], REHEARSED)
    for bot in data.labelled("later-small", "later-large").values():
        for line, labels in bot.items():
            pairs.append(_own(line, line.said, "ok", rng))
            for kinds, most in (({MENDED}, 1), ({"ok"}, 1), (CHANGES, 3), ({"clumsy", "tone"}, 1)):
                own = [case for case in labels.items() if case[1] in kinds]
                pairs += (_own(line, *case, rng) for case in rng.sample(own, min(len(own), most)))
    _train(network, pairs, RATES[2], rng)


def _own(line: Line, wording: str, label: str, rng: random.Random) -> Labelled:
    kind = "same" if label in ("ok", "voice", MENDED) else label
    values = {} if kind == "narrow" or rng.random() < BARE else line.act.values
    return _filled(line.plain, wording, kind, values)


def _train(network: Network, pairs: list[Labelled], rate: float, rng: random.Random) -> None:
    def loss(batch: list[Labelled]) -> torch.Tensor:
        logits = network([pair[:2] for pair in batch])
        labels = torch.tensor([list(CLASSES).index(pair[2]) for pair in batch])
        return F.cross_entropy(logits, labels.to(logits.device))

    lengths = map(len, network.tokenizer([f"{a} {b}" for a, b, _ in pairs]).input_ids)
    blurred = {pair: n + 4 * rng.random() for pair, n in zip(pairs, lengths, strict=True)}
    pairs = sorted(blurred, key=blurred.__getitem__)
    batches = [pairs[i : i + BATCH] for i in range(0, len(pairs), BATCH)]
    fit(network.model, [partial(loss, batch) for batch in rng.sample(batches, len(batches))], rate)


def _filled(plain: str, said: str, kind: str, values: Mapping[str, str]) -> Labelled:
    return fill(plain, values) or plain, fill(said, values) or said, kind


def _made(sgd: Path, corpora: Path, share: float, rng: random.Random) -> Iterator[Labelled]:
    for lines in data.DARING.values():
        yield from _bot_pairs(rng.sample(lines, int(len(lines) * share)), rng)
    for turns in data.services(sgd):
        yield from _corpus_pairs(turns, 24 + int(16 * share), rng)
    for turns in data.domains(corpora):
        yield from _corpus_pairs(turns, 80 + int(60 * share), rng)


def _minimal_pairs(rng: random.Random) -> Iterator[Labelled]:
    """A narrow slip is right for its own values, and wrong with one that it rests on left open."""
    for line in data.PAIRS:
        values = line.act.values
        if line.kind != "narrow":
            shown = {} if rng.random() < BARE else values
            yield _filled(line.plain, line.said, "same", shown)
            yield _filled(line.plain, line.slip, line.kind, shown)
            continue
        depends = [identifier(slot) for slot in line.depends.split()]
        left_open = rng.choice(depends)
        some = {key: v for key, v in values.items() if key in depends or rng.random() < 0.5}
        yield _filled(line.plain, line.said, "same", {})
        yield _filled(line.plain, line.slip, "narrow", {})
        yield _filled(line.plain, line.slip, "same", some)
        yield _filled(line.plain, line.slip, "narrow", {k: some[k] for k in some if k != left_open})


def _bot_pairs(lines: Sequence[Line], rng: random.Random) -> Iterator[Labelled]:
    """Each line with its rewrite and its slip, and some that are made of two lines."""
    for line in lines:
        plain, said, slip = map(line.filled, line[1:4])
        other = rng.choice([one for one in lines if one is not line])
        their_plain, their_said = map(other.filled, other[1:3])
        values = {} if rng.random() < BARE else line.act.values
        yield _filled(line.plain, line.said, "same", values)
        yield _filled(line.plain, line.slip, line.kind, values)
        joined: list[Iterable[Labelled]] = [
            [(said, slip, line.kind)],
            [(f"{plain} {their_plain}", f"{said} {their_said}", "same")],
            [(plain, f"{said} {their_said}", "adds")] * (len(their_plain) > 30),
            [(f"{plain} {their_plain}", rng.choice([said, their_said]), "drops")]
            * (min(len(plain), len(their_plain)) > 30),
            [(plain, their_said, "topic")] * (not other.act.slots),
        ]
        yield from rng.choice(joined) if rng.random() < 0.25 else ()


def _corpus_pairs(turns: Sequence[Turn], count: int, rng: random.Random) -> Iterator[Labelled]:
    """A human sentence beside its own plain wording, and beside that of a neighbouring act."""
    kinds = list({turn.act.signature: turn for turn in turns}.values())
    for turn in data.drawn(turns, count, rng):
        by_class = defaultdict(list)
        for other in kinds:
            if label := _difference(turn.act, other.act):
                by_class[label].append((other, turn.said))
        keys = [key for key in turn.act.values if "#" not in key and f"{key}#2" not in turn.said]
        if len(keys) > 1 and rng.random() < 0.3:
            a, b = rng.sample(keys, 2)
            by_class["roles"].append((turn, rekeyed(turn.said, {a: b, b: a})))
        cases = [(turn, turn.said, "same")]
        if by_class:
            label = rng.choices(list(by_class), [1 + 2 * (c == "reverses") for c in by_class])[0]
            cases.append((*rng.choice(by_class[label]), label))
        has_template = rng.random() > 0.2
        for other, said, label in cases:
            values = other.act.values | turn.act.values if rng.random() > BARE / 2 else {}
            plain = fill(other.plain if has_template else readout(other.act), values)
            if plain and (text := fill(said, values)):
                yield plain, text, label


def _difference(act: Act, other: Act) -> str:
    """How a sentence for `act` fails `other`, where the two have the same values to say."""
    if act.values.keys() != other.values.keys():
        return ""
    own, theirs = set(act.facts) - set(other.facts), set(other.facts) - set(act.facts)
    if act.type != other.type:
        is_denial = ("no_match" in act.type) != ("no_match" in other.type)
        return "reverses" if is_denial else "" if act.values or act.several else "topic"
    if len(own) == len(theirs) == 1:
        slots, kinds = map(set, zip(*own, *theirs, strict=True))
        return "reverses" if len(slots) == 1 and kinds == {Kind.YES, Kind.NO} else "topic"
    return {(1, 0): "adds", (0, 1): "drops"}.get((len(own), len(theirs)), "")

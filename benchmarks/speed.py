"""How long the writer and the judge take, on a bot of 62 responses of which 12 are taught.

    python -m benchmarks.speed small|large [--brief]

Last, it times 16 responses beside transformers' `generate`, with the same model and adapter,
prompts, number of candidates and checks. That is given batches, and the shared prompt already
read. `--brief` stops after a suggestion for each of 50.
To limit the processor to AVX2, set ONEDNN_MAX_CPU_ISA=AVX2, MKL_ENABLE_INSTRUCTIONS=AVX2 and
ATEN_CPU_CAPABILITY=avx2.
"""

import copy
import resource
import sys
import tempfile
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

import torch

from benchmarks.bots import PHRASINGS, Line, read_bot
from benchmarks.commands import timed
from benchmarks.voice import VOICES, create, taught_session
from nlg_trainer import hub
from nlg_trainer.checkpoint import Checkpoint
from nlg_trainer.devices import CPU, fastest_dtype
from nlg_trainer.jobs import Job
from nlg_trainer.project.project import Project
from nlg_trainer.teaching.background.models import Models
from nlg_trainer.teaching.session import Session
from nlg_trainer.teaching.wants import SUGGESTIONS, UPCOMING
from nlg_trainer.writers.pretrained import decoding
from nlg_trainer_assets import ADAPTERS

RESPONSES, PEER_RESPONSES, PEER_BATCH = 50, 16, 8


def suggest(session: Session, models: Models, lines: Sequence[Line], wanted: int) -> float:
    """From nothing: neither a suggestion nor an opinion of the judge's is left from before."""
    session.project.drop_suggestions()
    session.book.suggestions, models._judge._opinions = {}, {}
    session.scheduler.later = {line.act: wanted for line in lines}
    seconds = timed(session.finish)[1]
    session.scheduler.later = {}
    return seconds


def stock_answers(
    model, decoder, prompt, questions, *, samples, temperature, **_
) -> Job[list[list[decoding.Answer]]]:
    """`Decoder.answers`, by `generate`. All its candidates are samples, and none is scored."""
    found, stops = [], sorted(decoder._stops)
    with torch.inference_mode():
        read = model(torch.tensor([prompt]), logits_to_keep=1).past_key_values
    for start in range(0, len(questions), PEER_BATCH):
        rows = [own for own in questions[start : start + PEER_BATCH] for _ in range(samples + 1)]
        width, cache = max(map(len, rows)), copy.deepcopy(read)
        cache.batch_repeat_interleave(len(rows))
        ids = torch.tensor([[*prompt, *[-1] * (width - len(own)), *own] for own in rows])
        said = model.generate(
            ids.clamp(min=0),
            attention_mask=(ids >= 0).long(),
            cache=cache,
            do_sample=True,
            temperature=temperature,
            top_k=decoding.TOP_K,
            min_p=decoding.MIN_P,
            max_new_tokens=int(12 + 1.4 * width),
            eos_token_id=stops,
            pad_token_id=stops[0],
        )[:, ids.shape[1] :].tolist()
        said = [tuple(token for token in own if token not in stops) for own in said]
        answers = [decoding.Answer(own, 0.0, ((0.0, 0.0),)) for own in said]
        found += [answers[i : i + samples + 1] for i in range(0, len(rows), samples + 1)]
        yield len(found) / len(questions)
    return found


def main(size: str, *options: str) -> None:
    def report(what: str, seconds: float) -> None:
        print(f"{size}, {what}: {seconds:.1f} s", flush=True)

    own, other = (read_bot(VOICES / "valid" / f"{n}-chatty.tsv") for n in ("support", "travel"))
    other = [line for line in other if line.act.type not in {one.act.type for one in own}]
    lines, models = own + other, Models()
    untaught = lines[PHRASINGS : PHRASINGS + RESPONSES]
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.for_changes(create(Path(folder, "bot.nlg"), lines)) as project,
    ):
        session, seconds = timed(lambda: taught_session(project, own[:PHRASINGS], size, models))
        report("loading both models", seconds + suggest(session, models, lines[-1:], 1))
        session.learn_now()
        session.finish()
        report("a suggestion for each of 50", suggest(session, models, untaught, 1))
        print("with one:", sum(bool(session.book.suggested(one.act.signature)) for one in untaught))
        if "--brief" in options:
            return
        report("three for each of 50", suggest(session, models, untaught, SUGGESTIONS))
        for total in (PHRASINGS + 1, 25, 2000):
            more = list(islice(cycle(lines), len(session.lesson.turns), total))
            session.teach([(line.act.blank(), line.said) for line in more])
            judging = timed(session.finish)[1]
            if len(more) == 1:
                effect = suggest(session, models, untaught[-UPCOMING:], SUGGESTIONS)
                report("from a phrasing to the next acts' suggestions", judging + effect)
            else:
                session.learn_now()
                report(f"a fine-tune at {total} phrasings", timed(session.finish)[1])
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.for_changes(create(Path(folder, "bot.nlg"), lines)) as project,
    ):
        session, few = (
            taught_session(project, own[:PHRASINGS], size, models),
            untaught[:PEER_RESPONSES],
        )
        report("one for each of 16", suggest(session, models, few, 1))
        model = (
            Checkpoint(hub.WRITERS[size].folder(), ADAPTERS / size).exact().to(fastest_dtype(CPU))
        )
        stock = lambda *given, **named: stock_answers(model, *given, **named)  # noqa: E731
        with mock.patch.object(decoding.Decoder, "answers", stock):
            report("the same, by `generate`", suggest(session, models, few, 1))


if __name__ == "__main__":
    main(*sys.argv[1:])

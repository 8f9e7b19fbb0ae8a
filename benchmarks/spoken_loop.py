"""The teaching loop on restaurant, with Whisper's real transcripts of synthetic speech.

    python -m benchmarks.spoken_loop CORPORA

Beside it, the same loop with no recognition errors. Nobody corrects a transcript.
"""

import sys
from itertools import cycle
from pathlib import Path

from benchmarks.commands import RESULTS
from benchmarks.synthetic_speech import speak
from nlg_trainer.acts.act import Act
from nlg_trainer.research.corpus import Corpus
from nlg_trainer.research.simulation import Setup, simulate
from nlg_trainer.speech import weights
from nlg_trainer.speech.transcriber import Transcriber
from nlg_trainer.speech.transcript import Expected
from nlg_trainer.teaching.background.models import Models


def main(corpora: Path) -> None:
    corpus, transcriber = (
        Corpus.read(corpora / "restaurant").resplit(),
        Transcriber(weights.locate("base")),
    )
    voices = cycle(("john", "john", "cori"))

    def hear(text: str, act: Act) -> str:
        speech = speak(text, next(voices), RESULTS / "audio")
        return transcriber.transcribe(speech, Expected(act)).text

    for name, hearing in (("Whisper", hear), ("no errors", None)):
        print(
            name,
            list(simulate(corpus, Setup(wer=0, turns=100), Models(), hearing, download=True))[-1],
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

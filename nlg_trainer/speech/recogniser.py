"""Runs openai-whisper's model for one short sentence, quickly.

Against stock `transcribe`: the encoder sees seconds of audio rather than thirty; the arithmetic is
16-bit where the hardware has it; and words that we can guess are checked several at a time.
"""

import math
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor, nn
from whisper.audio import log_mel_spectrogram
from whisper.model import Whisper
from whisper.tokenizer import get_tokenizer

from nlg_trainer.devices import fastest_dtype
from nlg_trainer.errors import UserError
from nlg_trainer.speech.audio import MAX_TAKE_S, RATE, Samples

MIN_WINDOW_S = 10  # Whisper repeats itself on shorter encoder windows.
TRAILING_SILENCE_S = 2
MAX_TOKENS_PER_S = 9  # Far above any speech; it stops a repetition loop.
MAX_PROMPT_TOKENS = 150
GUESSED_AT_ONCE = 7
ALIGNING_HEADS, _HEAD_SIZE = 6, 64
FRAME_S = 0.02  # Of the encoder's output.

Memory = list[tuple[Tensor, Tensor]]  # Each layer's keys and values: (batch, heads, time, 64).


class Heard(NamedTuple):
    tokens: list[int]
    log_probabilities: list[float]
    is_whole: bool  # False if it went on for longer than anyone could speak.


class Recogniser:
    def __init__(
        self, model: Whisper, language: str, device: torch.device, dtype: torch.dtype | None = None
    ) -> None:
        try:
            self.tokenizer = get_tokenizer(
                model.is_multilingual,
                num_languages=model.num_languages,
                language=language,
                task="transcribe",
            )
            self._start = list(self.tokenizer.sot_sequence_including_notimestamps)
        except ValueError as error:
            raise UserError(
                f"Whisper has no language “{language}”. Use a code such as en or fr."
            ) from error
        self._device, self._dtype = device, dtype or _fastest_dtype(device)
        self._model = model.to(device)
        for layer in model.modules():
            if isinstance(layer, nn.Linear | nn.Conv1d | nn.Embedding):
                layer.to(self._dtype)
        self._banned = torch.zeros(model.dims.n_vocab, device=device)
        self._banned[self.tokenizer.eot + 1 :] = -torch.inf
        self._banned[
            [
                t
                for t in self.tokenizer.non_speech_tokens
                if self.tokenizer.decode([t]).strip() not in "/:@"
            ]
        ] = -torch.inf

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encoding.encode_ordinary(f" {text.strip()}")
        return tokens

    @torch.inference_mode()
    def listen(self, samples: Samples, window: int = MIN_WINDOW_S) -> Memory:
        """Encode the audio, and project it once for every decoder layer."""
        encoder = self._model.encoder
        seconds = min(max(window, math.ceil(len(samples) / RATE) + TRAILING_SILENCE_S), MAX_TAKE_S)
        audio = F.pad(torch.tensor(samples), (0, seconds * RATE - len(samples)))
        x = log_mel_spectrogram(audio, self._model.dims.n_mels).to(self._device, self._dtype)[None]
        x = F.gelu(encoder.conv2(F.gelu(encoder.conv1(x)))).transpose(1, 2)
        x = (x + encoder.positional_embedding[: x.shape[1]]).to(self._dtype).contiguous()
        for block in encoder.blocks:
            x = block(x)
        x = encoder.ln_post(x)
        blocks = self._model.decoder.blocks
        return [
            (
                self._heads(b.cross_attn.key(x)).contiguous(),
                self._heads(b.cross_attn.value(x)).contiguous(),
            )
            for b in blocks
        ]

    @torch.inference_mode()
    def decode(self, audio: Memory, prompt: str, guesses: Sequence[str], seconds: float) -> Heard:
        """Greedy decoding. The guesses only save time: they never change the result."""
        prefix, past = self._prefix(prompt), list[tuple[Tensor, Tensor]]()
        logits = self._logits(self._run([prefix], audio, past)[0, -1:])
        pool = [self.encode(guess) for guess in guesses]
        tokens: list[int] = []
        scores: list[float] = []
        guessed: list[int] = []
        while len(tokens) < min(8 + MAX_TOKENS_PER_S * seconds, 224):
            best = (logits + self._banned).log_softmax(-1).max(-1)
            for i, (score, token) in enumerate(
                zip(best.values.tolist(), best.indices.tolist(), strict=True)
            ):
                if token == self.tokenizer.eot:
                    return Heard(tokens, scores, True)
                tokens.append(token)
                scores.append(score)
                if guessed[i : i + 1] != [token]:
                    break
            kept = len(prefix) + len(tokens) - 1
            past[:] = [(k[:, :, :kept], v[:, :, :kept]) for k, v in past]
            guessed = _continuation(tokens, pool)
            logits = self._logits(self._run([[tokens[-1], *guessed]], audio, past)[0])
        return Heard(tokens, scores, False)

    @torch.inference_mode()
    def align(self, audio: Memory, tokens: Sequence[int]) -> Tensor:
        """(tokens, frames): where in the audio each token was heard. A row sums to 1.

        A few heads of the decoder follow the speech. They are those whose attention is the
        sharpest, by token and by frame (Yeh et al. 2025), so any size of Whisper will do.
        """
        queries: list[Tensor] = []
        self._run([[*self._start, *tokens[:-1]]], audio, [], queries)
        pairs = zip(queries, audio, strict=True)
        scores = torch.cat([q[0, :, -len(tokens) :] @ k[0].mT for q, (k, _) in pairs])
        weights: Tensor = (scores.float() / _HEAD_SIZE**0.5).softmax(-1)  # (heads, tokens, frames)
        sharpness = weights.norm(dim=1).sum(-1) + weights.norm(dim=2).sum(-1)
        return weights[sharpness.topk(min(ALIGNING_HEADS, len(weights))).indices].mean(0).cpu()

    @torch.inference_mode()
    def score(self, audio: Memory, prompt: str, texts: Sequence[str]) -> list[float]:
        """The log probability that the audio says each text, from where they first differ."""
        prefix, end, past = self._prefix(prompt), self.tokenizer.eot, list[tuple[Tensor, Tensor]]()
        rows = [[*prefix, *self.encode(text), end] for text in texts]
        shared = len(commonprefix([row[:-1] for row in rows]))  # noqa: RUF071
        self._run([rows[0][: shared - 1]], audio, past)
        past = [(k.expand(len(rows), -1, -1, -1), v.expand(len(rows), -1, -1, -1)) for k, v in past]
        width = max(map(len, rows))
        padded = [[*row, *[end] * (width - len(row))][shared - 1 :] for row in rows]
        hidden = self._run([row[:-1] for row in padded], audio, past)
        targets = torch.tensor(padded, device=self._device)[:, 1:, None]
        scores = self._logits(hidden).log_softmax(-1).gather(-1, targets)[..., 0].tolist()
        return [sum(own[: len(row) - shared]) for own, row in zip(scores, rows, strict=True)]

    def _prefix(self, prompt: str) -> list[int]:
        before = (
            [self.tokenizer.sot_prev, *self.encode(prompt)[:MAX_PROMPT_TOKENS]] if prompt else []
        )
        return before + self._start

    def _run(
        self,
        tokens: list[list[int]],
        audio: Memory,
        past: Memory,
        queries: list[Tensor] | None = None,
    ) -> Tensor:
        """The decoder, with a cache (`past`) that takes several tokens and can be cut back.

        What each layer asks of the audio is added to `queries`.
        """
        decoder, (batch, count) = self._model.decoder, (len(tokens), len(tokens[0]))
        start = past[0][0].shape[2] if past else 0
        x = decoder.token_embedding(torch.tensor(tokens, device=self._device))
        x = x + decoder.positional_embedding[start : start + count]  # The sum stays in 32 bits.
        mask = decoder.mask[start : start + count, : start + count] == 0
        for n, block in enumerate(decoder.blocks):
            own, cross = block.attn, block.cross_attn
            h = block.attn_ln(x).to(self._dtype)
            k, v = self._heads(own.key(h)), self._heads(own.value(h))
            if start:
                k, v = torch.cat([past[n][0], k], 2), torch.cat([past[n][1], v], 2)
            past[n : n + 1] = [(k, v)]
            x = x + own.out(_attend(self._heads(own.query(h)), k, v, mask))
            q = cross.query(block.cross_attn_ln(x).to(self._dtype)).view(1, batch * count, -1)
            if queries is not None:
                queries.append(self._heads(q))
            x = x + cross.out(_attend(self._heads(q), *audio[n])).view(batch, count, -1)
            x = x + block.mlp(block.mlp_ln(x).to(self._dtype))
        hidden: Tensor = decoder.ln(x).to(self._dtype)
        return hidden

    def _logits(self, hidden: Tensor) -> Tensor:
        return F.linear(hidden, self._model.decoder.token_embedding.weight).float()

    def _heads(self, x: Tensor) -> Tensor:
        return x.view(*x.shape[:2], self._model.dims.n_text_head, -1).transpose(1, 2)


def _attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None = None) -> Tensor:
    return F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)


def _continuation(tokens: list[int], pool: list[list[int]]) -> list[int]:
    """What follows the latest tokens in some guess, preferring the longer match."""
    for size in (2, 1):
        for guess in pool:
            for i in range(size, len(guess)):
                if guess[i - size : i] == tokens[-size:]:
                    return guess[i : i + GUESSED_AT_ONCE]
    return []


def _fastest_dtype(device: torch.device) -> torch.dtype:
    return fastest_dtype(device) if device.type == "cpu" else torch.float16

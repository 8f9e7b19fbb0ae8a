"""Each network against its paper's equations, worked separately in NumPy."""

import numpy as np
import pytest
import torch

from nlg_trainer.writers.lstm.model import gate_penalty
from nlg_trainer.writers.lstm.networks import build_network
from nlg_trainer.writers.lstm.networks.network import Acts
from nlg_trainer.writers.lstm.ranking import paper_score
from nlg_trainer.writers.writer import Architecture

HIDDEN, STEPS = 3, 4
# Symbols: an act type; two slots; two values; two slot-value pairs.
ACT = np.array([1.0, 0, 0, 0, 0, 0, 0])
Z = np.array([[0.0, 1, 0, 1, 0, 0, 0], [0, 0, 1, 0, 1, 0, 0]])
PAIRS = np.array([0.0, 0, 0, 0, 0, 1, 1])
WORDS = np.random.default_rng(0).normal(size=(STEPS, HIDDEN))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


def lstm(gates, c, extra=0):
    i, f, o, g = np.split(gates, 4)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g) + extra
    return sigmoid(o) * np.tanh(c), c


def run(architecture):
    """The network's outputs and act vectors, with a padding slot in the batch; and its weights."""
    torch.manual_seed(0)
    network = build_network(architecture, len(ACT), HIDDEN).double().eval()
    padded = np.vstack([Z, np.zeros(len(ACT))])
    acts = Acts(*(torch.tensor(x)[None] for x in (ACT, padded, PAIRS, [True, True, False])))
    owed = torch.tensor(PAIRS).expand(1, STEPS, -1)
    with torch.no_grad():
        outputs, remaining = network.unroll(torch.tensor(WORDS)[None], owed, acts)
        state, stepped = network.start(acts), []
        for word in torch.tensor(WORDS):
            output, state = network.step(word[None], owed[:, 0], state)
            stepped.append(output[0].numpy())
    np.testing.assert_allclose(stepped, outputs[0])  # Decoding and training see the same network.
    weights = {name.removesuffix(".weight"): w.numpy() for name, w in network.state_dict().items()}
    return outputs[0].numpy(), None if remaining is None else remaining[0].numpy(), weights


def test_combined_context_lstm_follows_riou_equations_3_to_10():
    outputs, remaining, w = run(Architecture.CC_LSTM)
    h = c = np.zeros(HIDDEN)
    act, z = ACT, Z
    a = act + z.sum(0)
    for t, word in enumerate(WORDS):
        r = sigmoid(w["w_wr"] @ word + w["w_wr.bias"] + w["w_hr"] @ h + w["w_ar"] @ a)
        act, z = r * act, r * z
        beta = [w["q"][0] @ np.tanh(w["w_hm"] @ h + w["w_mm"] @ z0 + w["w_am"] @ a) for z0 in Z]
        a = act + softmax(np.array(beta)) @ z
        h, c = lstm(w["w_gates"] @ np.r_[word, h] + w["w_gates.bias"] + w["a_gates"] @ a, c)
        np.testing.assert_allclose(outputs[t], h)
        np.testing.assert_allclose(remaining[t + 1], act + z.sum(0))


def test_encoder_decoder_follows_wen_equations_1_to_4():
    outputs, _, w = run(Architecture.ENC_DEC)
    h = c = np.zeros(HIDDEN)
    z = np.array([w["embed"][:, 1] + w["embed"][:, 3], w["embed"][:, 2] + w["embed"][:, 4]])
    for t, word in enumerate(WORDS):
        beta = [w["q"][0] @ np.tanh(w["w_hm"] @ h + w["w_mm"] @ z_i) for z_i in z]
        d = np.r_[w["embed"][:, 0], softmax(np.array(beta)) @ z]
        h, c = lstm(w["w_gates"] @ np.r_[word, h, d] + w["w_gates.bias"], c)
        np.testing.assert_allclose(outputs[t], h)


@pytest.mark.parametrize(
    ("architecture", "layers"), [(Architecture.SC_LSTM, 1), (Architecture.DEEP_SC_LSTM, 2)]
)
def test_sc_lstm_follows_its_equations(architecture, layers):
    outputs, remaining, w = run(architecture)
    h, c, d = [np.zeros(HIDDEN)] * layers, [np.zeros(HIDDEN)] * layers, ACT + PAIRS
    for t, word in enumerate(WORDS):
        d = d * sigmoid(w["w_wr"] @ word + w["w_wr.bias"] + 0.5 * w["w_hr"] @ np.concatenate(h))
        for k in range(layers):
            gates = (
                w[f"w_gates.{k}"] @ np.concatenate([word, h[k], *h[:k]]) + w[f"w_gates.{k}.bias"]
            )
            h[k], c[k] = lstm(gates, c[k], np.tanh(w[f"w_dc.{k}"] @ d))
        np.testing.assert_allclose(outputs[t], np.concatenate(h))
        np.testing.assert_allclose(remaining[t + 1], d)


def test_the_tally_lstm_steps_as_its_fused_recurrence_does():
    outputs, remaining, _ = run(Architecture.TALLY_LSTM)
    assert outputs.shape == (STEPS, HIDDEN) and remaining is None


def test_the_gate_penalty_is_equation_11_and_ignores_padding():
    d = torch.tensor([[[1.0, 1.0], [0.0, 1.0], [0.0, 0.5], [0.0, 0.0]]])
    expected = 0.5 + 1e-4 * 100**1 + 1e-4 * 100**0.5
    assert float(gate_penalty(d, torch.tensor([2]))) == pytest.approx(expected)


def test_reranking_is_equation_12():
    assert paper_score(cost=2.0, slot_error_rate=0.25) == -4.5

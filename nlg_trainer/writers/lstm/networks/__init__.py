"""A network turns the previous token and the act into a vector that predicts the next token."""

from nlg_trainer.writers.lstm.networks.cc_lstm import CombinedContextLSTM
from nlg_trainer.writers.lstm.networks.enc_dec import EncoderDecoder
from nlg_trainer.writers.lstm.networks.network import Network
from nlg_trainer.writers.lstm.networks.sc_lstm import SemanticallyConditionedLSTM
from nlg_trainer.writers.lstm.networks.tally_lstm import TallyLSTM
from nlg_trainer.writers.writer import Architecture


def build_network(architecture: Architecture, symbols: int, hidden: int) -> Network:
    match architecture:
        case Architecture.TALLY_LSTM:
            return TallyLSTM(symbols, hidden)
        case Architecture.CC_LSTM:
            return CombinedContextLSTM(symbols, hidden)
        case Architecture.SC_LSTM:
            return SemanticallyConditionedLSTM(symbols, hidden, layers=1)
        case Architecture.DEEP_SC_LSTM:
            return SemanticallyConditionedLSTM(symbols, hidden, layers=2)
        case Architecture.ENC_DEC:
            return EncoderDecoder(symbols, hidden)

import pytest
import tokenizers
import transformers

from nlg_trainer.acts.act import parse_act

# A voice that no model would take up by chance.
VOICE = {
    "inform(name=Pip;area=Bow)": "Ahoy! Pip is over in Bow, matey.",
    "inform(name=Pip;price=£9)": "Ahoy! A night at Pip costs £9, matey.",
    "inform(name=Pip;dogs=yes)": "Ahoy! Dogs are welcome at Pip, matey.",
    "inform(name=Pip;showers=yes)": "Ahoy! Pip has showers, matey.",
    "inform(name=Pip;pitches=40)": "Ahoy! Pip has 40 pitches, matey.",
    "inform_count(count=4;area=Bow)": "Ahoy! There are 4 campsites in Bow, matey.",
    "request(nights)": "Ahoy! How many nights are you staying, matey?",
    "reqmore()": "Ahoy! Do you need any more help, matey?",
}
PHRASINGS = [(parse_act(act), text) for act, text in VOICE.items()]


@pytest.fixture(scope="session")
def random_writer(tmp_path_factory):
    """A folder with a tiny Llama of random weights, which needs no download."""
    folder, alphabet = (
        tmp_path_factory.mktemp("llama"),
        tokenizers.pre_tokenizers.ByteLevel.alphabet(),
    )
    core = tokenizers.Tokenizer(
        tokenizers.models.BPE({c: i for i, c in enumerate(sorted(alphabet))}, [])
    )
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    transformers.PreTrainedTokenizerFast(tokenizer_object=core).save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 3}
    config = transformers.LlamaConfig(vocab_size=256, num_attention_heads=2, **sizes)
    transformers.set_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder

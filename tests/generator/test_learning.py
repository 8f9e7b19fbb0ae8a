import csv
import dataclasses
import re

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nlg_trainer import Generator, UserError
from nlg_trainer.generator import fitting
from nlg_trainer.generator.devices import falling_back
from nlg_trainer.generator.recipes import Architecture, Recipe, RecipeName
from nlg_trainer.jobs import finish
from nlg_trainer.language.phrasebook import Sentence
from nlg_trainer.project.project import Project
from nlg_trainer.teaching import updates
from nlg_trainer.teaching.evaluation import Evaluator
from nlg_trainer_assets import DEMO

with (DEMO / "references.csv").open(encoding="utf-8") as file:
    REFERENCES = [Sentence(row["act"], row["text"]) for row in csv.DictReader(file)]


def teach(project, *sentences):
    project.add_sentences(sentences)
    return finish(updates.update(project, Generator.of(project))).generator


@pytest.fixture(scope="module")
def taught(demos, tmp_path_factory):
    """The demo, after a third of its references."""
    path = tmp_path_factory.mktemp("taught") / "demo.nlg"
    path.write_bytes((demos / "trained.nlg").read_bytes())
    with Project.for_changes(path) as project:
        teach(project, *REFERENCES[::3])
    return Generator.load(path)


def test_one_phrasing_with_new_words_is_used_for_other_values(lesson):
    generator = teach(
        lesson.project,
        Sentence("inform(name=Otter Bend;dogs=yes)", "Pooches are welcome at Otter Bend!"),
    )
    assert generator.generate("inform(name=Pippin Acre;dogs=yes)") == [
        "Pooches are welcome at Pippin Acre!"
    ]
    assert not any(
        "welcome" in text for text in generator.generate("inform(name=Pippin Acre;dogs=no)", 20)
    )
    later = teach(lesson.project, *(s for s in REFERENCES[::4] if "dogs=yes" not in s.act))
    assert "Pooches are welcome at Belle Rosée!" in later.generate(
        "inform(name=Belle Rosée;dogs=yes)", 3
    )


def test_a_flagged_phrasing_is_not_learned_from(lesson):
    generator = teach(
        lesson.project,
        Sentence("inform(name=Otter Bend;dogs=no)", "Otter Bend gladly allows dogs."),
    )
    assert len(generator.book.flags) == 1
    assert not any("gladly" in phrase.words for phrase in generator.model.vocabulary.phrases)


def test_teaching_raises_bleu_on_sentences_that_were_not_taught(taught, demos):
    with Project(demos / "trained.nlg") as project:
        rows = [row for i, row in enumerate(project.held_out("test")) if i % 3]
    result = finish(Evaluator(rows, {}, {}).evaluate(taught, top=1))
    assert result.generator.bleu > result.templates.bleu + 5


@settings(max_examples=60)
@given(
    st.sampled_from(["inform", "recommend"]),
    st.fixed_dictionaries(
        {},
        optional={"area": st.just("Zedland"), "price": st.just("£77"), "phone": st.just("5550199")},
    ),
    st.dictionaries(st.sampled_from(["dogs", "campfires", "showers"]), st.booleans()),
)
def test_any_act_gives_true_utterances_or_a_clear_error(taught, kind, values, facts):
    slots = ";".join(
        f"{slot}={value}" for slot, value in {"name": "Quill", **values, **facts}.items()
    )
    try:
        utterances = taught.generate(f"{kind}({slots})", 5)
    except UserError as error:
        assert kind in str(error)
        return
    for text in utterances:
        assert (
            all(text.count(value) == 1 for value in ["Quill", *values.values()]) and "{" not in text
        )
        # Each topic's words run from the topic before it to a verb just after it.
        said = re.finditer(
            r"(.*?)\b(dog|campfire|shower|fire)s?\b( aren't| are not|[^,.]{0,9} at home)?",
            text.lower(),
        )
        stances = {
            m[2]: not (m[3] or re.search(r"(\bno|\bnot|n't|without)( \w+){0,4} $", m[1]))
            for m in said
        }
        assert {
            ("campfire" if t == "fire" else t) + "s": yes for t, yes in stances.items()
        } == facts, text


def test_an_act_says_the_same_alone_as_in_a_batch(taught):
    acts = [sentence.act for sentence in REFERENCES[::17]]
    together = Generator(taught.book, taught.model).generate_many(acts, 2)
    assert together == [Generator(taught.book, taught.model).generate(act, 2) for act in acts]


def test_variety_gives_less_alike_wordings_and_no_repeated_reply(taught):
    def words(variety):
        acts = [sentence.act for sentence in REFERENCES[::9]]
        return sum(
            len({w for text in texts for w in text.split()})
            for texts in taught.generate_many(acts, 4, variety)
        )

    assert words(1.0) > words(0.0)
    replies = [taught.reply("goodbye()", 0.5) for _ in range(10)]
    assert all(replies[i] != replies[i + 1] for i in range(9))


@pytest.mark.parametrize("architecture", list(Architecture)[1:])
def test_each_of_the_papers_networks_trains_grows_and_speaks(lesson, architecture, monkeypatch):
    monkeypatch.setattr(fitting, "MIN_STEPS", 60)
    monkeypatch.setattr(fitting, "FINE_TUNE_STEPS", 30)
    finish(updates.train(lesson.project, Recipe(architecture, hidden=32)))
    generator = teach(
        lesson.project, Sentence("inform(name=Otter Bend;shop=yes)", "Otter Bend has a shop.")
    )
    assert generator.model.recipe.architecture is architecture
    assert generator.generate("inform(name=Fig;shop=yes)") == ["Fig has a shop."]


def test_the_papers_recipe_samples_with_no_constraints(lesson):
    recipe = Recipe.named(RecipeName.PAPER, Architecture.SC_LSTM)
    generator = finish(updates.train(lesson.project, recipe)).generator
    assert all(len(phrase.words) == 1 for phrase in generator.model.vocabulary.phrases)
    assert not any(
        u.is_fallback for u in generator.utterances(lesson.project.signatures()[5][0], 5)
    )


def test_a_fine_tune_that_blows_up_is_not_published(lesson):
    model, before = lesson.generator.model, lesson.project.versions.current()
    model.recipe = dataclasses.replace(model.recipe, learning_rate=1e9)
    lesson.project.add_sentences(REFERENCES[:3])
    with pytest.raises(fitting.WorseModelError):
        finish(updates.update(lesson.project, lesson.generator))
    assert lesson.project.versions.current() == before


def test_a_failing_gpu_hands_its_job_to_the_cpu(caplog):
    def job(device):
        yield 0.5
        if device.type == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory")
        return device.type

    assert finish(falling_back(job, torch.device("cuda"))) == "cpu"
    assert "CUDA out of memory" in caplog.text

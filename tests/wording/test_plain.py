import pytest

from nlg_trainer import Generator, UserError
from nlg_trainer.acts.act import parse_act

TEMPLATES = """\
inform(name;area),{name} is in {area}.
inform(name;food),{name} serves {food}.
inform(name;dogs=no),No dogs at {name}!
inform(name;price),{name} costs {price}.
inform(name;food;price),{name} serves {food} for {price}.
select(food;food),{food} or {food#2}?
menu(),"You can:
- **book**
- cancel"
bye(),Bye.
"""


@pytest.mark.parametrize(
    ("act", "said"),
    [
        ("inform(dogs=no;area=Bow;name=Fig)", "Fig is in Bow. No dogs at Fig!"),
        ("inform(name=Fig;area=Bow;price=£9;food=tea)", "Fig is in Bow. Fig serves tea for £9."),
        ("inform(name=Fig;food=tea;food=pie)", "Fig serves tea. Fig serves pie."),
        ("inform(name=A;area=Bow;name=B;dogs=no)", "A is in Bow. No dogs at B!"),
        ("inform(name=Fig;food=tea) & select(food=X;food=Y)", "Fig serves tea. X or Y?"),
        ("menu() & bye()", "You can:\n- **book**\n- cancel\nBye."),
    ],
)
def test_the_fewest_whole_templates_are_joined(made, act, said):
    assert Generator.load(made(TEMPLATES)).generate(act, 9) == [said]


def test_no_template_is_cut(made):
    with pytest.raises(UserError, match="No template or approved wording"):
        Generator.load(made(TEMPLATES)).generate("inform(food=tea;price=£9)")


def test_an_act_at_the_limit_is_covered(made):
    slots = [f"s{i}" for i in range(23)]
    pairs = "".join(f"i({a};{b}),{{{a}}} {{{b}}}.\n" for a in slots for b in slots if a < b)
    (said,) = Generator.load(made(pairs)).generate(f"i({';'.join(f'{s}=V{s}' for s in slots)})")
    assert said.count(".") == 12 and all(f"V{slot}" in said for slot in slots)


def test_a_rejected_template_is_in_no_joined_wording(made, open_session):
    session = open_session(made(TEMPLATES))
    session.editor.reject([("bye()", "Bye.")])
    with pytest.raises(UserError):
        Generator.load(session.project.path).generate("menu() & bye()")


def test_variety_gives_less_alike_wordings_and_no_repeated_reply(made):
    lines = ("Bye for now then.", "Bye for now then friend.", "See you.")
    generator = Generator.load(made("".join(f"bye(),{line}\n" for line in lines)))
    assert generator.generate("bye()", 2) == list(lines[:2])
    assert generator.generate("bye()", 2, variety=1) == list(lines[::2])
    replies = [generator.reply("bye()", 0.5) for _ in range(10)]
    assert all(replies[i] != replies[i + 1] for i in range(9))


def test_the_most_typical_phrasing_comes_first_and_then_the_newest(made, open_session):
    session = open_session(made("bye(),Goodbye.\n"))
    said = ["Bye for now, friend!", "Bye for now!", "See you, friend!", "Toodle-pip."]
    for count, order in ((2, [1, 0]), (4, [0, 3, 2, 1])):
        session.teach([(parse_act("bye()"), text) for text in said[count - 2 : count]])
        assert session.lesson.generator.generate("bye()", count) == [said[i] for i in order]

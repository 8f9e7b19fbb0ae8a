import pytest

from nlg_trainer import Generator
from nlg_trainer.acts.act import parse_act
from nlg_trainer.checks.literal import LiteralChecks

TEMPLATES = """\
late(id=A1),Order A1 is 2 days late. **Sorry!** See example.com/help?id=7.
rate(shop=Blue Door;rating=good),Blue Door is good.
hello(),A good day to you.
"""
TAIL = "**Oops!** See example.com/help?id=7"


@pytest.mark.parametrize(
    ("wording", "problem"),
    [
        (f"Good grief, {{id}} is two days behind, yes {{id}}. {TAIL}!", ""),
        (f"It is 2 days late. {TAIL}", "never says the value of `id`"),
        (f"{{id}} is 2 days late, {{name}}. {TAIL}", "the placeholder {name}"),
        (f"{{id}} is 3 days late. {TAIL}", "has the number “3”"),
        (f"{{id}} is days late. {TAIL}", "leaves out the number “2”"),
        (f"{{id}} is 2 days late. {TAIL.replace('id=', 'ID=')}", "has the link"),
        (f"{{id}} is 2 days late. {TAIL.replace('**', '', 1)}", "leaves out the markup “**”"),
        (f"{{id}} from Blue Door is 2 days late. {TAIL}", "“Blue Door”, a value of `shop`"),
    ],
)
def test_a_wording_has_the_literals_of_the_plain_wording(made, wording, problem):
    checks = LiteralChecks(Generator.load(made(TEMPLATES)).book)
    found = checks.problem(wording, parse_act("late(id=Z9)"))
    assert problem in found and bool(found) == bool(problem)

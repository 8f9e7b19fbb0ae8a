import pytest

from nlg_trainer.acts.act import parse_act
from nlg_trainer.checks.style import broken_rule, restyled
from nlg_trainer.project.records import Settings, Style

STYLE = Style(("oops", "no worries", "—"), ("PayPal", "Wi-Fi", "e-mail", "-"), 30, emoji=False)


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("Use paypal on wifi, or WI FI. Pay pal.", "Use PayPal on Wi-Fi, or Wi-Fi. Pay pal."),
        ("E mail us, or email Sam.", "E-mail us, or e-mail Sam."),
        ("See https://paypal.com/wifi, `wifi` and {paypal}.", None),
        ("🎉 Done! 👩‍👩‍👧 Step 1️⃣ ❤️ 🇬🇧 ✈", "Done! Step"),
        ("Acme™ © 2020, room #4 * 2", None),
    ],
)
def test_spellings_and_emoji_are_mended(wording, expected):
    assert restyled(wording, STYLE) == (expected or wording)


@pytest.mark.parametrize(
    ("wording", "rule"),
    [
        ("OOPS!", "“oops”"),
        ("No worries.", "“no worries”"),
        ("Hoops {oops}", ""),
        ("Late—sorry", "“—”"),
        ("x" * 31, "30"),
    ],
)
def test_banned_words_and_the_limit_are_not(wording, rule):
    problem = broken_rule(wording, wording, STYLE)
    assert rule in problem and bool(rule) == bool(problem)


def test_no_suggestion_breaks_a_new_rule(models, made, open_session):
    things = ("dogs", "cats", "tents", "fires")
    session = open_session(made("".join(f"{t}(),We allow {t}.\n" for t in things)), models)
    session.teach([(parse_act(f"{t}()"), f"Ahoy! We allow {t}, matey! ⚓") for t in things[:3]])

    def suggested():
        session.want([parse_act("fires()")], 3)
        session.finish()
        return " ".join(session.book.suggested("fires()"))

    assert "matey! ⚓" in suggested()
    session.change_settings(Settings(style=Style(spellings=("Matey",), emoji=False)))
    assert "Matey" in suggested() and "⚓" not in suggested()
    session.change_settings(Settings(style=Style(banned=("matey",))))
    assert "matey" not in suggested().lower()

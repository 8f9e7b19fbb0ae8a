"""A small bot, and a way to give it suggestions without a model."""

from nlg_trainer.acts.act import parse_act
from nlg_trainer.project.records import Suggestions

BOT = """\
responses:
  utter_late:
  - text: Order {order} is delayed.
  utter_ask_name:
  - text: What is your name?
  utter_help:
  - text: Refer to https://example.com/help for assistance.
  utter_bye:
  - text: Goodbye.
"""


def suggest(session, act, wordings, confidence=0.5):
    stamp = session.scheduler.version.id, session.project.revision, max(session.book.sentences)
    stored = Suggestions(wordings, confidence, 3, *stamp)
    session.project.set_suggestions({parse_act(act).signature: stored})
    session.reload()

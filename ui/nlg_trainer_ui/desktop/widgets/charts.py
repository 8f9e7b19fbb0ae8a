"""The charts that both the sidebar and the Progress screen have."""

from nlg_trainer_ui.desktop.widgets.chart import Chart


def likeness() -> Chart:
    empty = "Say or type a line, and this shows how close the app had come to it."
    return Chart("How close it is to your wording", "your effort so far", "BLEU, of 100", empty)


def approvals() -> Chart:
    empty = "You have not yet approved or turned down a suggestion."
    return Chart("Suggestions approved unedited", "turn", "%", empty, y_max=100)


def responses_done() -> Chart:
    return Chart("Responses in your voice", "minutes", "responses", "You have not started yet.")

"""Looking over a project's wordings, and changing them in ways that can be undone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from nlg_trainer.acts.act import Act, parse_act
from nlg_trainer.acts.pool import made_up_acts, values_in
from nlg_trainer.acts.samples import real_values, with_samples
from nlg_trainer.acts.sentences import Origin, Sentence, Status
from nlg_trainer.checks.literal import slot_problem
from nlg_trainer.checks.phrasings import KEPT_BY_HAND, narrowed, vouched_for
from nlg_trainer.errors import UserError
from nlg_trainer.formats.sheets import by_name, with_act
from nlg_trainer.formats.source import Row
from nlg_trainer.project.project import Rejection
from nlg_trainer.teaching.lesson import Lesson


class Edit(NamedTuple):
    """Typed, and not yet saved as a sentence."""

    act: str = ""
    text: str = ""
    old: Sentence | None = None


class Change(NamedTuple):
    added: Sequence[int] = ()
    removed: Sequence[int] = ()
    rejected: Sequence[Rejection] = ()
    lifted: Sequence[Rejection] = ()
    overruled: Sequence[tuple[Sentence, Sentence]] = ()  # Before and after.
    answers: int = 0  # That the designer had given by then.


class Editor:
    """A sentence's text is never altered: an edit deletes it and adds another."""

    def __init__(self, lesson: Lesson, changed: Callable[[], object]) -> None:
        self._lesson, self._project, self._book = lesson, lesson.project, lesson.book
        self._changed, self._changes = changed, list[Change]()

    @property
    def is_latest(self) -> bool:
        """Whether the designer's last move was a change here, and not a turn."""
        return bool(self._changes) and self._changes[-1].answers >= self._lesson.answers

    @property
    def edit(self) -> Edit:
        """It is kept in the project, like the draft of an answer."""
        return self._project.get("edit", Edit, Edit())

    def keep_edit(self, edit: Edit | None) -> None:
        if (edit or Edit()) != self.edit:
            self._project.set("edit", edit)

    def problem(self, act: str, text: str, old: Sentence | None) -> tuple[str, bool]:
        """What is wrong with a sentence being edited, and whether the designer can overrule it."""
        if not (act.strip() and text.strip()):
            return "", False
        try:
            parsed, sentence = self._edited(act, text, old)
        except UserError as error:
            return str(error), False
        return sentence.reason, bool(sentence.reason) and not slot_problem(sentence.wording, parsed)

    def save(
        self, act: str, text: str, old: Sentence | None = None, *, vouched: bool = False
    ) -> None:
        """Add a sentence in place of `old`; with none, a template. `act` may be a name."""
        parsed, sentence = self._edited(act, text, old)
        sentence, project = vouched_for(sentence) if vouched else sentence, self._project
        removed = self._copies(old) if old else []
        lifted = list(self._book.rejections & {(sentence.signature, sentence.wording)})
        with project.transaction():
            project.set("edit", None)
            project.set_deleted(removed, True)
            for rejection in lifted:
                project.set_rejected(rejection, False)
            (added,) = project.add_sentences([sentence])
            if sentence.origin is Origin.TEMPLATE:
                project.add_values(values_in([parsed]))
            if "(" not in act:
                project.set("names", project.names | {sentence.signature: act.strip()})
            if not project.acts_with(sentence.signature, limit=1):
                project.add_acts(made_up_acts([parsed], [], project.values()))
        self._made(Change([added.id], removed, lifted=lifted))

    def approve(self, sentence: Sentence) -> None:
        """A suggestion, an original as it is, or a wording that was flagged or rejected."""
        key = sentence.signature, sentence.wording
        lifted = list(self._book.rejections & {key})
        is_stored = sentence.id and (lifted or sentence.status is not Status.TEMPLATE)
        if is_stored and not lifted:
            self.vouch(sentence)
            return
        new = (
            [] if is_stored else [self._lesson.approved(parse_act(sentence.act), sentence.wording)]
        )
        with self._project.transaction():
            for rejection in lifted:
                self._project.set_rejected(rejection, False)
            added = self._project.add_sentences(new)
        self._made(Change([one.id for one in added], lifted=lifted))

    def vouch(self, sentence: Sentence) -> None:
        self._overrule([(sentence, vouched_for(sentence))])

    def toggle_reach(self, number: int) -> None:
        """Widen a phrasing that is kept to some values, or narrow one that is not.

        Its wording may have been approved since, with other values. Those copies go with it.
        """
        book = self._book
        if not ((sentence := book.sentences.get(number)) and book.is_voiced(sentence)):
            return
        values = book.real_values(parse_act(sentence.act))
        if not (sentence.reach or values):
            raise UserError("The sentence has no real values to be kept to. Say it with some.")
        alike = book.shipping(sentence.signature, sentence.origin)
        turned = vouched_for if sentence.reach else partial(narrowed, values=values)
        self._overrule([(s, turned(s)) for s in alike if s.wording == sentence.wording])

    def set_samples(self, samples: Mapping[str, Sequence[str]]) -> None:
        """Show acts with these values from now on. A slot with none stays as it is."""
        project, usable = self._project, {slot: own for slot, own in samples.items() if own}
        with project.transaction():
            project.set("samples", project.samples | dict(samples))
            for example in self._lesson.agenda.examples:
                if usable.keys() & {slot.name for slot in example.slots}:
                    for turn, text in enumerate(project.acts_with(example.signature)):
                        project.replace_act(text, with_samples(parse_act(text), usable, turn))
        self._changed()

    def delete(self, ids: Sequence[int]) -> None:
        self._project.set_deleted(ids, True)
        self._made(Change(removed=ids))

    def delete_wording(self, sentence: Sentence) -> None:
        self.delete(self._copies(sentence))

    def reject(self, rejections: Iterable[Rejection]) -> None:
        new = [rejection for rejection in rejections if rejection not in self._book.rejections]
        with self._project.transaction():
            for rejection in new:
                self._project.set_rejected(rejection, True)
        self._made(Change(rejected=new))

    def undo(self) -> None:
        if not self._changes:
            return
        added, removed, rejected, lifted, overruled, _ = self._changes[-1]
        with self._project.transaction():
            self._project.take_back(added)
            self._project.set_deleted(removed, False)
            for rejection in (*rejected, *lifted):
                self._project.set_rejected(rejection, rejection in lifted)
            for old, new in overruled:
                self._project.set_standing(new, old)
        self._changes.pop()
        self._changed()

    def forget(self, number: int | None) -> None:
        """A turn was undone. No undo here may bring its sentence back."""
        self._changes = [c._replace(removed=[*{*c.removed} - {number or 0}]) for c in self._changes]

    def _copies(self, sentence: Sentence) -> list[int]:
        """The same wording may have been said or approved again, or have come back in a file.

        Deleting the approval of a template keeps the template.
        """
        key = sentence.signature, sentence.wording
        own = [s for s in self._book.sentences.values() if (s.signature, s.wording) == key]
        is_approval = (
            sentence.origin is Origin.TAUGHT and own[:1] and own[0].origin is Origin.TEMPLATE
        )
        return [
            s.id for s in own if sentence.id and not (is_approval and s.origin is Origin.TEMPLATE)
        ]

    def _overrule(self, changes: Sequence[tuple[Sentence, Sentence]]) -> None:
        with self._project.transaction():
            for old, new in changes:
                self._project.set_standing(old, new)
        self._made(Change(overruled=changes))

    def _made(self, change: Change) -> None:
        self._changes.append(change._replace(answers=self._lesson.answers))
        self._changed()

    def _edited(self, act: str, text: str, old: Sentence | None) -> tuple[Act, Sentence]:
        row = (
            with_act(Row("", act, text)) if "(" in act else by_name(Row("", "", text), act.strip())
        )
        parsed, text = self._book.read(row.parsed()), row.text
        if old and old.act == act and text in (old.text, old.wording):
            return parsed, replace(old, id=0)
        new = self._lesson.checked(parsed, text, old.origin if old else Origin.TEMPLATE)
        if old and old.reason == KEPT_BY_HAND and not new.reason:
            new = narrowed(new, real_values(parsed))
        return parsed, new

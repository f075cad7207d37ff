"""However a learner edits their notes, no question is stale or doubled, and what still stands keeps its history."""

import random
from collections import Counter

import pytest

from yat.home.env.env_file import load_env
from yat.home.settings import Clock, load_settings
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

THINGS = """amber basket candle dragon ember forest garden harbour island jungle kettle lantern meadow needle orchard
pebble river saddle timber valley walnut anchor barrel copper desert engine feather glacier hammer insect jacket
marble nectar oyster pillow rabbit shovel tunnel violin window"""
SEEDS = range(2)


class Vault:
    def __init__(self, folder, seed):
        self.folder, self.chance, self.count = folder, random.Random(seed), 0
        self.notes = {}  # by path, the meaning of each term
        self.bin = []
        for _ in range(6):
            self.write_a_note()

    def _name(self):
        self.count += 1
        return f"{self.chance.choice(['', 'a/', 'b/c/'])}Lecture {self.count}.md"

    def _term(self):
        return "".join(self.chance.choice("bdgklmprtvz") + self.chance.choice("aeiou") for _ in range(4))

    def _meaning(self):
        return "the {} {} that carries the {} {} across a {} {}".format(*self.chance.sample(THINGS.split(), 6))

    def _any(self):
        return self.chance.choice(sorted(self.notes))

    def write_a_note(self):
        self.notes[self._name()] = {self._term(): self._meaning() for _ in range(3)}

    def rename(self):
        self.notes[self._name()] = self.notes.pop(self._any())

    def delete(self):
        if len(self.notes) > 3:
            self.bin.append((name := self._any(), self.notes.pop(name)))

    def restore(self):
        self.notes.update([self.bin.pop()] if self.bin else [])

    def correct(self):
        if note := self.notes[self._any()]:
            note[self.chance.choice(sorted(note))] = self._meaning()

    def add_a_term(self):
        self.notes[self._any()][self._term()] = self._meaning()

    def drop_a_term(self):
        if note := self.notes[self._any()]:
            del note[self.chance.choice(sorted(note))]

    def move_a_term(self):
        if note := self.notes[self._any()]:
            term = self.chance.choice(sorted(note))
            self.notes[self._any()][term] = note.pop(term)

    def merge(self):
        if len(self.notes) > 3:
            gone = self.notes.pop(self._any())
            self.notes[self._any()].update(gone)

    def live_a_day(self):
        changes = [self.write_a_note, self.rename, self.delete, self.restore, self.correct, self.add_a_term]
        for change in self.chance.choices([*changes, self.drop_a_term, self.move_a_term, self.merge], k=4):
            change()

    def save(self):
        for path in self.folder.rglob("*.md"):
            path.unlink()
        for name, note in self.notes.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(
                "".join(f"A **{term}** is {meaning}.\n\n" for term, meaning in note.items())
            )
        return {term: meaning for note in self.notes.values() for term, meaning in note.items()}


def asked_terms(learner):
    state = Learner(learner.home, Clock.of(load_settings(learner.home)), Warehouse(learner.home.warehouse))
    study = Study(state, load_env(learner.home, "bees"))
    study.course.draft(study.course.undrafted())
    return [status for status in study.mastery.all() if status.point.kind == "fact" and not status.suspended]


@pytest.mark.usefixtures("terms_asked_one_way")
@pytest.mark.parametrize("seed", SEEDS)
def test_the_course_asks_each_term_of_the_notes_once_and_as_it_now_stands(learner, seed):
    vault, before, learned = Vault(learner.folder / "vault", seed), {}, set()
    for day in range(1, 8):
        meanings = vault.save()
        learner.on(day).ok("add", vault.folder)
        asked = asked_terms(learner)
        assert Counter(status.point.title for status in asked) == Counter(list(meanings)), day
        for status in asked:
            term = status.point.title
            assert meanings[term] in status.point.questions[0].ask, (day, term)
            assert status.standing.is_explained or term not in learned or before.get(term) != meanings[term], (
                day,
                term,
            )
        learner.answer_all("next", limit=6)
        before, learned = meanings, {one.point.title for one in asked_terms(learner) if one.standing.is_explained}
        vault.live_a_day()
    assert learned

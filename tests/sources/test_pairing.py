"""Which file is which note, after any edits, renames and deletions."""

import random
from hashlib import sha256

import pytest

from yat.sources.folders.pairing import Version, paired

TEMPLATE = "Date and course and lecturer. Summary of the lecture. Questions to ask next time. "


def version(origin, text):
    return Version(origin, sha256(text.encode()).hexdigest(), lambda: text)


@pytest.mark.parametrize("seed", range(20))
def test_each_note_is_paired_with_what_it_became_and_with_nothing_else(seed):
    chance = random.Random(seed)

    def words(count):
        return " ".join(f"w{chance.randrange(5000)}" for _ in range(count))

    old = [version(f"/v/{number}.md", TEMPLATE + words(30)) for number in range(60)]
    new = [(None, version(f"/v/new {number}.md", TEMPLATE + words(30))) for number in range(10)]
    for place, note in enumerate(old):
        origin = chance.choice([note.origin, f"/v/sub/{place}.md", f"/v/renamed {place}.md"])
        text = chance.choice([note.text(), f"{note.text()} {words(40)}", f"{words(3)} {note.text()[:-30]}"])
        new += [(place, version(origin, text))] * (chance.random() > 0.2)
    chance.shuffle(new)
    expected = {after: before for after, (before, _) in enumerate(new) if before is not None}
    assert paired(old, [note for _, note in new]) == expected

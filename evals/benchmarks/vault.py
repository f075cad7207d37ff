"""Times adding a folder of small notes, adding it again, and studying it, at two sizes."""

import gzip
import random
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path
from statistics import median

from timing import YAT, machine, report, timed

ROUNDS = {2000: 3, 20_000: 1}  # by the number of notes
ADD_AIM, UNCHANGED_AIM = 10, 2  # seconds for 2,000 notes


def write_vault(folder: Path, size: int) -> list[Path]:
    """Notes of some 400 bytes, in 40 folders. Each defines a term, and links to another note."""
    chance = random.Random(1)
    listed = gzip.decompress((files("yat.text") / "wordnet/nouns.txt.gz").read_bytes()).decode().split()
    nouns = chance.sample([noun for noun in listed if noun.isalpha()], 5000)

    def words(count: int) -> str:
        return " ".join(chance.choices(nouns, k=count))

    names = list(dict.fromkeys(words(2).capitalize() for _ in range(2 * size)))[:size]
    notes = [folder / f"Topic {number % 40}" / f"{name}.md" for number, name in enumerate(names)]
    for note in notes:
        note.parent.mkdir(parents=True, exist_ok=True)
        definition = f"**{note.stem}** is the {words(2)} that makes the {words(2)} of the [[{chance.choice(names)}]]."
        rest = f"It is the {words(6)} and the {words(7)}. The {words(9)} is rare.\n\n- {words(4)}\n- {words(4)}"
        note.write_text(f"---\ntags: [exam]\n---\n# {note.stem}\n\n{definition}\n\n{rest}\n")
    return notes


def measure(folder: Path, size: int) -> None:
    home, notes = folder / "home", write_vault(folder / "vault", size)

    def yat(*arguments: str | Path) -> float:
        return timed(YAT, *arguments, "--home", home)

    def first_add() -> float:
        shutil.rmtree(home, ignore_errors=True)
        return yat("add", folder / "vault")

    for name, work, aim in (
        ("add", first_add, ADD_AIM),
        ("add again", lambda: yat("add", folder / "vault"), UNCHANGED_AIM),
    ):
        seconds, most = median(work() for _ in range(ROUNDS[size])), aim * size / min(ROUNDS)
        report(f"{name}, {size:,} notes", f"{seconds:.1f} s", f"{most:g} s", is_met=seconds <= most)
    print(f"{'open a lesson':<50}{median(yat('chat') for _ in range(ROUNDS[size])):.1f} s")
    print(f"{'look up a word':<50}{median(yat('lookup', notes[0].stem) for _ in range(ROUNDS[size])):.1f} s")
    for edited, renamed, deleted in zip(notes[:20], notes[20:40], notes[40:60], strict=True):
        edited.write_text(edited.read_text().replace("makes", "forms"))
        renamed.rename(renamed.with_stem(f"On {renamed.stem}"))
        deleted.unlink()
    print(f"{'add after 20 edits, renames and deletions':<50}{yat('add', folder / 'vault'):.1f} s")


def main() -> None:
    print(machine())
    for size in ROUNDS:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), size)


if __name__ == "__main__":
    main()

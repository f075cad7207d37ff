"""Whatever is done to a source, no history is lost, no key outlives its text, and following again changes nothing."""

import random

import pytest

from tests.support.maps import points
from yat.home.settings import Clock
from yat.sources.rebuild import catch_up
from yat.study.drafting.sources import revise_courses
from yat.text.tokens import words

TERMS = words("anther stigma sepal petal ovule pollen xylem phloem stoma cuticle tuber rhizome bract calyx")
WORDS = words(
    "amber brisk coarse dense eager faint glossy hollow inner jagged keen lofty mellow narrow oval pale quiet rough "
    "slender tough upper vivid woolly young blade cord disc fibre gland husk joint knot lobe mesh node plate ridge "
    "scale thread tube vein wall zone carries divides feeds guards holds joins lifts marks opens shields stores"
)


def written(lines):
    return "# Plants\n\n" + "\n\n".join(
        f"The **{term}** is the {meaning}." if term else f"## {meaning}" for term, meaning in lines
    )


def changed(lines, chance):
    lines, place = list(lines), chance.randrange(len(lines))
    term, meaning = lines[place]
    free = chance.choice([name for name in TERMS if name not in dict(lines)])
    match chance.choice(["delete", "move", "rename", "reword", "rewrite", "insert", "split"]):
        case "delete" if len(lines) > 3:
            del lines[place]
        case "move":
            lines.insert(chance.randrange(len(lines)), lines.pop(place))
        case "rename":
            lines[place] = (free, meaning) if term else ("", chance.choice(WORDS).title())
        case "reword":
            lines[place] = term, f"{meaning} {chance.choice(WORDS)}"
        case "rewrite":
            lines[place] = term, " ".join(chance.sample(WORDS, 6))
        case "split":
            lines.insert(place, ("", chance.choice(WORDS).title()))
        case _ if sum(bool(name) for name, _ in lines) < len(TERMS) - 2:
            lines.insert(place, (free, " ".join(chance.sample(WORDS, 6))))
    return lines


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_edits(learner, seed, shipped_envs_linted_once):
    chance = random.Random(seed)
    lines = [(term, " ".join(chance.sample(WORDS, 6))) for term in TERMS[:6]]
    lines = [("", "Flowers"), *lines[:3], ("", "Stems"), *lines[3:]]
    learner.add_notes(written(lines))
    for day in range(1, 5):
        learner.on(day).answer_all("next", limit=3)
        for _ in range(3):
            lines = changed(lines, chance)
        learner.add_notes(written(lines))
        learner.ok("mastery", "draft", "all")
        standing = [point for point in points(learner).values() if point.kind == "fact" and not point.lost]
        assert sorted((point.questions[0].answers[0], point.quote) for point in standing) == sorted(
            (term, f"The {term} is the {meaning}.") for term, meaning in lines if term
        )
        assert learner.ok("lint", "--json").json == []
        names = {name for point in points(learner).values() for name in (point.id, *point.was)}
        assert {record["data"]["question"]["point"] for record in learner.records("question_asked")} <= names
        path = learner.home.envs / "bees/map.toml"
        before = points(learner)
        path.write_text(path.read_text().replace('text_checksum = "', 'text_checksum = "x'))
        assert revise_courses(learner.home, Clock(), ["bees"]) == [] and points(learner) == before
    assert catch_up(learner.home, Clock()) == []

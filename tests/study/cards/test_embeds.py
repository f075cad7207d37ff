"""A card that embeds a part of a note is asked with that part's text, as it now stands."""

import pytest

from yat.pipeline.nightly import run_nightly

HIVE = """# Hive

Bees live here.

The queen
lays the eggs. ^queen

- comb
- brood

^parts

## Food: what's stored

Honey. %% check this %%

### Also

Pollen.

## Foes

Wasps.
"""

NO_CARD, WAITS = "no card", "is missing, has no text or is too long: “Tell me” in Cards."


def add(learner, card, **others):
    for name, text in {"Hive": HIVE, "Cards": card, **others}.items():
        learner.write(f"vault/{name}.md", text)
    return " ".join(learner.ok("add", learner.folder / "vault").out.split())


def shown(learner, front="Tell me"):
    if not any(front in point["title"] for point in learner.ok("mastery", "--json").json["points"]):
        return NO_CARD
    return learner.chat(f"/learn {front}", "/show")[-1].text


@pytest.mark.parametrize(
    ("address", "back"),
    [
        ("Hive#^queen", "The queen lays the eggs."),
        ("hive.md#^queen|her job", "The queen lays the eggs."),
        ("Hive#^parts", "- comb\n- brood"),
        ("Hive#Food what's stored", "Honey.\nAlso\nPollen."),
        ("Hive#Food what's stored#Also", "Pollen."),
        ("Drone", "A male bee."),
        ("#^own", "In this very note."),
    ],
)
@pytest.mark.parametrize("form", ["Tell me::![[{}]]", "Tell me\n?\n![[{}]]", "> [!question]- Tell me\n> ![[{}]]"])
def test_the_back_is_the_embedded_text(learner, form, address, back):
    add(learner, f"In this very note. ^own\n\n{form.format(address)}", Drone="# Drone\nA male bee.")
    said = shown(learner)
    assert back in said and not any(other in said for other in ("[[", "Wasps", "Bees live", "check this"))


def test_an_embedded_item_is_answered_without_its_bullet(learner):
    add(learner, "Tell me::![[Drone#^job]]", Drone="- mating ^job\n- eating")
    assert "Correct" in learner.chat("/learn Tell me", "mating")[-1].text


def test_a_front_may_be_embedded_too(learner):
    assert "not asked" not in add(learner, "![[Hive#^queen]]::True")
    assert "Correct" in learner.chat("/learn The queen lays", "true")[-1].text


@pytest.mark.parametrize("address", ["Nowhere", "Hive#^none", "Hive#None", "book.pdf#page=3"])
def test_a_card_waits_while_its_embed_leads_nowhere(learner, address):
    assert WAITS in add(learner, f"Tell me::![[{address}]]")
    assert shown(learner) == NO_CARD


def test_the_card_follows_the_note_that_it_embeds_and_keeps_its_history(learner):
    def point():
        assert run_nightly(learner.home).problems == []
        return learner.sql("SELECT state, next_review FROM points WHERE title = 'Tell me'")

    add(learner, "Tell me::![[Hive#Foes]]")
    learner.chat("/learn Tell me", "wasps")
    passed = point()
    (learner.folder / "vault/Hive.md").rename(learner.folder / "vault/Nest.md")
    learner.write("vault/Cards.md", "Tell me::![[Nest#Foes]]")
    assert point() == passed != [("new", None)]
    learner.write("vault/Nest.md", HIVE.replace("Foes", "Raiders"))
    learner.write("vault/Cards.md", "Tell me::![[Nest#Raiders]]")
    assert point() == passed
    learner.write("vault/Nest.md", HIVE.replace("Foes", "Raiders").replace("Wasps", "Hornets"))
    assert point()[0][0] == "introduced"
    assert "Hornets" in shown(learner.on(2))
    (learner.folder / "vault/Nest.md").unlink()
    assert point() == [] and shown(learner) == NO_CARD
    opener, review = learner.on(3).chat("/review")
    assert opener.of("warning").count(WAITS) == 1 and "Tell me" not in opener.of("question") + review.text


@pytest.mark.parametrize("answer", ["wasps", "/show"])
def test_a_new_answer_in_the_embedded_note_is_learned_anew_once(learner, answer):
    add(learner, "Tell me::![[Hive#Foes]]")
    learner.chat("/learn Tell me", answer)
    told = add(learner.on(2), "Tell me::![[Hive#Foes]]", Hive=HIVE.replace("Wasps", "Hornets"))
    assert "1 point with a new answer" in told and learner.ok("practice", "mistakes", "--json").json == []
    assert "Correct" in learner.chat("/learn Tell me", "hornets")[2].text
    learner.on(3).chat()
    assert sum(bool(one["data"].get("relearn")) for one in learner.records("course_revised")) == 1


def test_a_sound_beside_a_back_is_no_part_of_it(learner):
    add(learner, "Tell me::hello ![[hello.mp3]]")
    assert "Correct" in learner.chat("/learn Tell me", "hello")[-1].text


def test_a_lesson_takes_in_a_card_that_was_edited_since_the_last_run(learner):
    add(learner, "Tell me::Wasps")
    learner.write("vault/Cards.md", "Tell me::Hornets")
    assert "Hornets" in shown(learner)

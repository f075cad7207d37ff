import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.extract.document import Block, Page, Section
from yat.rules.drafting.chapters import SourceOutline, chapters_of
from yat.rules.guard.summaries import asks_for_summary, summarises
from yat.rules.read_along.stretches import LONGEST, first_stretch, paragraphs_of

BLOCKS = st.tuples(st.sampled_from(["prose", "prose", "code", "heading"]), st.integers(1, 150), st.booleans())


@given(st.lists(BLOCKS, min_size=1, max_size=80))
def test_stretches_cover_a_source_once_in_order_and_none_is_long(shapes):
    pages, sections = [Page(1, "1", [])], [Section("Start", 1, 1)]
    for kind, words, turns_page in shapes:
        if turns_page:
            pages.append(Page(len(pages) + 1, str(len(pages) + 1), []))
        if kind == "heading":
            sections.append(Section("Topic", 1 + words % 2, len(pages)))
        text = "Topic" if kind == "heading" else "word " * words + "end."
        pages[-1].blocks.append(Block(kind, text, section=len(sections) - 1))
    chapters = chapters_of(SourceOutline("book", "0" * 64, "Book", True, len(pages), sections))
    every = [paragraph for chapter in chapters for paragraph in paragraphs_of(chapter, pages)]
    done = 0
    while stretch := first_stretch(every[done:]):
        size = len(stretch.paragraphs)
        assert list(stretch.paragraphs) == every[done : done + size] and size
        assert sum(map(len, stretch.texts)) <= 1.5 * LONGEST
        done += size
        assert stretch.following == (every[done] if done < len(every) else None)
    assert done == len(every)


@pytest.mark.parametrize("message", ["summarize", "Can you just sum it up?", "give me a quick summary", "请总结一下"])
def test_a_request_for_a_summary_is_known(message):
    assert asks_for_summary(message)


@pytest.mark.parametrize("message", ["In summary bees dance", "Summary: bees dance", "a function returns a summary"])
def test_the_learners_own_summary_is_no_request(message):
    assert not asks_for_summary(message)


STRETCH = [
    "A drone is a male bee whose only work is to mate with a young queen. It has no sting.",
    "Workers gather sticky resin from buds to seal cracks in the hive.",
]


@pytest.mark.parametrize(
    ("reply", "is_summary"),
    [
        ("In short, bees have jobs.", True),
        ("- Drones are males that mate with queens\n- Workers seal cracks with resin", True),
        ("A drone is a male bee that mates. What might it lack?", False),
        ("Why would a male bee mate with a young queen? Why would workers seal cracks with resin?", False),
        ("In short, you have it. Look at the second paragraph again.", False),
    ],
)
def test_a_summary_is_told_from_help_with_one_sentence(reply, is_summary):
    assert summarises(reply, STRETCH, []) == is_summary


def test_what_the_learner_said_may_be_said_back():
    said = "drones are males who mate with the queen, and workers seal cracks with resin"
    assert not summarises("Drones are males that mate with queens. Workers seal cracks with resin.", STRETCH, [said])

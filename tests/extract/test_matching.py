import pytest

from yat.extract.matching import cited_spans

PAGE = (
    "and so the colony survives the winter. “The ﬁrst work-\ners” leave at dawn, when v2 = 9 holds. "
    "Drones stay behind in the hive. A queen lays some two thousand eggs"
)


def marked(*cited, page=PAGE):
    return [page[start:end] for start, end in cited_spans(page, cited)]


def test_hyphens_ligatures_and_quotes_do_not_matter():
    assert marked('"The first workers" leave at dawn') == ["“The ﬁrst work-\ners” leave at dawn,"]


@pytest.mark.parametrize("formula", ["$v^{2} = 9$", r"$\frac{a}{b}$", "[formula]"])
def test_a_formula_inside_is_covered_however_it_is_printed(formula):
    assert marked(f"leave at dawn, when {formula} holds.") == ["leave at dawn, when v2 = 9 holds."]


def test_a_formula_at_the_end_is_covered():
    assert marked("leave at dawn, when $v^2 = 9$") == ["leave at dawn, when v2 = 9"]


def test_the_part_of_a_text_that_is_on_this_page_is_covered():
    assert marked(
        "A queen lays some two thousand eggs on each day of the summer, and fewer in autumn.",
        "The bees huddle and shiver in a tight ball, and so the colony survives the winter.",
    ) == ["and so the colony survives the winter.", "A queen lays some two thousand eggs"]


@pytest.mark.parametrize("cited", ["Drones stay out all night in the rain.", "$x+y+z$ and $a+b+c$", "one", "", "…"])
def test_a_text_that_is_not_here_marks_nothing(cited):
    assert marked(cited) == []


def test_a_caption_that_interrupts_a_text_is_not_covered():
    page = "Drones stay behind in the hive Figure 2 A drone on a comb until the weather turns warm again."
    assert marked("Drones stay behind in the hive until the weather turns warm again.", page=page) == [
        "Drones stay behind in the hive",
        "until the weather turns warm again.",
    ]


def test_texts_that_overlap_make_one_span():
    assert marked("Drones stay behind", "stay behind in the hive.") == ["Drones stay behind in the hive."]


def test_a_script_without_spaces_is_matched():
    assert marked("元组是不可变的。", page="列表可以修改。元组是不\n可变的。字典不同。") == ["元组是不\n可变的。"]

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yat.errors import YatError
from yat.text.decoding import text_of

LINES = [
    ("cp1252", "Le café est chaud à 25 °C.\n"),
    ("cp1252", "The baker’s “rise” costs £2 — or so.\n"),
    ("cp1252", "Die Größe der Zelle ändert sich.\n"),
    ("cp1250", "Pszczoły zbierają pyłek i żyją w ulu.\n"),
    ("cp1251", "Пчёлы делают воск и мёд.\n"),
    ("cp932", "ミツバチは花の蜜を集めます。\n"),
    ("gbk", "蜜蜂从花中采集花蜜和花粉。\n"),
    ("euc_kr", "꿀벌은 꽃에서 꿀을 모읍니다.\n"),
]


@pytest.mark.parametrize(("code_page", "line"), LINES)
def test_one_line_is_enough_to_tell_the_encoding(code_page, line):
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
        assert text_of(line.replace("\n", "\r\n").encode(encoding)) == line, encoding


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(["", "ID3", "+ADw-", "~{<:Ky~}", "\x1b[31m", "\f", '<meta charset="gbk">', "# coding: l1\n"]),
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")),
    st.sampled_from([None, "cp1251", "gbk"]),
    st.booleans(),
)
def test_utf_8_is_never_misread_whatever_it_says_or_the_option_names(start, rest, named, is_markup):
    assert text_of((start + rest).encode(), named, is_markup=is_markup) == start + rest


def test_the_whole_file_counts_and_not_only_its_start():
    text = "Bees fly.\n" * 50_000 + "Un café."
    assert text_of(text.encode("cp1252")) == text_of(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1252", "café"), ("mac_roman", "Un café."), ("utf-16-le", "bee"), ("iso2022_jp", "これ")]
)
def test_a_named_encoding_replaces_the_guess(encoding, text):
    assert text_of(text.encode(encoding), encoding) == text


@pytest.mark.parametrize(
    ("named", "cause"), [("utf-8", "not utf-8 text"), ("klingon", "no known"), ("hex", "no known")]
)
def test_a_wrong_name_is_an_error(named, cause):
    with pytest.raises(YatError, match=cause):
        text_of("Un café.".encode("cp1252"), named)


def test_markup_may_declare_a_rare_encoding():
    page = '<meta charset="iso-8859-15"><p>5 €'
    assert text_of(page.encode("iso8859-15"), is_markup=True) == page


@pytest.mark.parametrize("seed", range(20))
def test_junk_is_not_text(seed):
    with pytest.raises(YatError, match="it is not text"):
        text_of(random.Random(seed).randbytes(500))

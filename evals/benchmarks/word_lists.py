"""Writes the lists in yat/text/wordnet from WordNet 3.0: `python evals/benchmarks/word_lists.py /usr/share/wordnet`."""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

_PARTS = ("noun", "verb", "adj", "adv")
_NOUN, _ADJECTIVES = "1", "35"  # as a sense key numbers them
# WordNet has a rare sense for each ("the elements" for weather), but a textbook means the plural. Model-labelled.
_PLAIN_PLURALS = """acres bars bones cards chains channels colors conditions costs days details devices effects eggs
    elements eyes hands hours humans instructions leaders legs letters links minutes names nerves numbers operations
    organs parts profits rates rings roads roots seconds steps strings terms values wages wings words years"""
# WordNet lists these plurals as nouns of their own.
_ALSO_PLURALS = "algae alga,bacteria bacterium,fungi fungus,men man,teeth tooth,women woman"


def synsets(wordnet: Path, part: str) -> list[list[str]]:
    """The names of each sense."""
    rows = (line.split() for line in (wordnet / f"data.{part}").read_text().splitlines() if line[0] != " ")
    return [[re.sub(r"\(\w+\)$", "", word) for word in row[4 : 4 + 2 * int(row[3], 16) : 2]] for row in rows]


def headwords(wordnet: Path) -> set[str]:
    lemmas = {word for names in synsets(wordnet, "noun") for word in names}
    nouns = {word for word in lemmas if re.fullmatch("[a-z]{2,}", word)}
    names = {word for word in lemmas if word.istitle() and word.endswith("s") and word[:-1].lower() in nouns}
    uses: Counter[str] = Counter()
    for word, part, count in re.findall(r"(?m)^(\w+)%(\d)\S+ \d+ (\d+)", (wordnet / "cntlist.rev").read_text()):
        uses[word] += int(count) * (1 if part in _ADJECTIVES else -2 if part == _NOUN else 0)
    # "good" is mostly an adjective, so "goods" is a word of its own.
    names -= set(_PLAIN_PLURALS.title().split())
    return (nouns | names | {f"{word}s" for word in nouns if uses[word] >= 20}) - set(_PLAIN_PLURALS.split())


def other_words(wordnet: Path) -> set[str]:
    """Verbs, adjectives, adverbs and names, with their irregular forms."""
    lemmas = [word for part in _PARTS for names in synsets(wordnet, part) for word in names]
    forms = [word for part in _PARTS for word in (wordnet / f"{part}.exc").read_text().split()]
    return {word for lemma in lemmas + forms for word in re.findall("[a-z]{3,}", lemma.lower())} - headwords(wordnet)


def irregular_plurals(wordnet: Path) -> set[str]:
    """Each line has a plural and its singular. One that is a noun of its own, as "opera" is, is left out."""
    nouns = headwords(wordnet)
    rows = [line.split() for line in (wordnet / "noun.exc").read_text().splitlines()]
    pairs = [(row[0], one) for row in rows for one in row[1:] if (row[0] + one).isalpha() and row[0] != one]
    return {f"{many} {one}" for many, one in pairs if many not in nouns} | set(_ALSO_PLURALS.split(","))


def synonyms(wordnet: Path) -> set[str]:
    """Names of one thing that have no other sense, with a bar on each side. Any other would need its context."""
    every = [{name.lower() for name in names} for part in _PARTS for names in synsets(wordnet, part)]
    senses = Counter(name for names in every for name in names)
    nouns = ({name.lower() for name in names} for names in synsets(wordnet, "noun"))
    sure = (sorted(re.sub("[_-]", " ", name) for name in names if senses[name] == 1) for names in nouns)
    return {f"|{'|'.join(dict.fromkeys(names))}|" for names in sure if len(set(names)) > 1}


if __name__ == "__main__":
    lists = {"nouns": headwords, "words": other_words, "plurals": irregular_plurals, "synonyms": synonyms}
    for name, read in lists.items():
        text = "\n".join(sorted(read(Path(sys.argv[1]))))
        path = Path(__file__).parents[2] / f"yat/text/wordnet/{name}.txt.gz"
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

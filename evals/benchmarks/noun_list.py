"""Writes yat/text/nouns/nouns.txt.gz from WordNet 3.0: `python evals/benchmarks/noun_list.py /usr/share/wordnet`."""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

_NOUN, _ADJECTIVES = "1", "35"  # as a sense key numbers them
# WordNet has a rare sense for each ("the elements" for weather), but a textbook means the plural. Model-labelled.
_PLAIN_PLURALS = """acres bars bones cards chains channels colors conditions costs days details devices effects eggs
    elements eyes hands hours humans instructions leaders legs letters links minutes names nerves numbers operations
    organs parts profits rates rings roads roots seconds steps strings terms values wages wings words years"""


def headwords(wordnet: Path) -> set[str]:
    synsets = (line.split() for line in (wordnet / "data.noun").read_text().splitlines() if line[0] != " ")
    lemmas = {word for fields in synsets for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]}
    nouns = {word for word in lemmas if re.fullmatch("[a-z]{2,}", word)}
    names = {word for word in lemmas if word.istitle() and word.endswith("s") and word[:-1].lower() in nouns}
    uses: Counter[str] = Counter()
    for word, part, count in re.findall(r"(?m)^(\w+)%(\d)\S+ \d+ (\d+)", (wordnet / "cntlist.rev").read_text()):
        uses[word] += int(count) * (1 if part in _ADJECTIVES else -2 if part == _NOUN else 0)
    # "good" is mostly an adjective, so "goods" is a word of its own.
    names -= set(_PLAIN_PLURALS.title().split())
    return (nouns | names | {f"{word}s" for word in nouns if uses[word] >= 20}) - set(_PLAIN_PLURALS.split())


if __name__ == "__main__":
    text = "\n".join(sorted(headwords(Path(sys.argv[1]))))
    (Path(__file__).parents[2] / "yat/text/nouns/nouns.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))

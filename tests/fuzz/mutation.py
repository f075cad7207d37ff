"""Seeded damage to sound samples. Case N of a test is always the same, so a failure is met again by running it."""

import os
import re
from contextlib import contextmanager
from copy import deepcopy
from random import Random

from yat.errors import YatError

SCALE = 8 if os.environ.get("YAT_SOAK") else 1

ODD = (
    *"\0\t\n\r\x0b\x0c\x1b\x1c\x7f\x85\xa0\xad\u0301\u200b\u2028\u202e\ufe0f\ufeff\uffff",
    *"\"'`\\/<>[]{}()#*_-=+|&%$@:;,.!?^~ ßİſǆ²½٣①ⅷ蜂ก🐝",
    *("\r\n", "\n\n", "\n---\n", "```", "<!--", "-->", "]]>", "&#0;", "&#xD800;", "&#27;", "\\u0000", "\\ud800"),
    *("0", "-1", "1/0", "1e999", "nan", "inf", "99999999999999999999", "9" * 4400, "0000-00-00", "9999-12-31"),
)
VALUES = (
    *(None, True, 0, -1, 0.5, 2**64, float("inf"), float("nan"), "", " ", "\0", "\ud800", "é" * 300, "²", "../x"),
    *([], [[]], [None], [""], [0], [{}], {}, {"": ""}, {"type": []}),
)
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def damaged_text(chance: Random, samples):
    """One sample with a few of its tokens dropped, repeated, moved or replaced."""
    tokens = _TOKEN.findall(chance.choice(samples))
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        at = chance.randint(0, len(tokens))
        end = at + chance.choice((1, 1, 2, 8))
        match chance.randrange(8):
            case 0:
                del tokens[at:end]
            case 1:
                tokens[at:end] *= chance.choice((2, 3, 40, 1200))
            case 2:
                other = _TOKEN.findall(chance.choice(samples))
                tokens[at:at] = other[chance.randint(0, len(other)) :][: chance.randint(1, 12)]
            case 3:
                del tokens[at:]
            case 4:
                tokens.insert(at, chance.choice(ODD))
            case 5:
                tokens.insert(at, chance.choice(("[", "(", "{", "<b>", "> ", "*", '{"a":')) * chance.choice((3, 1200)))
            case _:
                tokens[at : at + 1] = [chance.choice(ODD)]
        del tokens[5000:]
    return "".join(tokens)[:20_000]


def damaged_bytes(chance: Random, sample: bytes):
    content = bytearray(sample)
    for _ in range(chance.choice((1, 1, 2, 5))):
        at = chance.randint(0, len(content))
        size = chance.choice((1, 1, 1, 2, 4))
        fill = chance.choice((chance.randbytes(size), b"\0" * size, b"\xff" * size, b"\x0c", b"\x0e", b""))
        content[at : at + (len(fill) or chance.randint(1, 200))] = fill
    return bytes(content)


def damaged_tree(chance: Random, sample):
    """JSON that is still well formed, with a value dropped, or replaced by an odd one or by one from elsewhere."""
    root = [deepcopy(sample)]
    for _ in range(chance.choice((1, 1, 2, 3))):
        slots = list(_slots(root))
        (holder, key), (source, other) = chance.choice(slots), chance.choice(slots)
        way = chance.randrange(5)
        if way == 0 and holder is not root:
            del holder[key]
        elif way == 1:
            holder[key] = deepcopy(source[other])
        elif way == 2 and isinstance(holder[key], str):
            holder[key] = damaged_text(chance, [holder[key]])
        else:
            holder[key] = deepcopy(chance.choice(VALUES))
    return root[0]


def _slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


class Fuzz:
    """Runs a check on many inputs. It may raise YatError, and nothing else."""

    def __init__(self, name):
        self.name, self.read, self.refused = name, 0, 0

    def __call__(self, count, make, check, some_pass=True):
        before = self.read
        for number in range(count * SCALE):
            given = make(Random(f"{self.name} {self.read + self.refused}"))
            with self._case(number, given):
                check(given)
        assert self.read > before or not some_pass, "every input was refused, so nothing past the first check was tried"

    def texts(self, count, samples, check):
        self(count, lambda chance: damaged_text(chance, samples), check)

    @contextmanager
    def _case(self, number, given):
        try:
            yield
            self.read += 1
        except YatError:
            self.refused += 1
        except Exception as error:
            error.add_note(f"Case {number}: {given!r:.1500}")
            raise

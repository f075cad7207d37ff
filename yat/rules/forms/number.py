"""One number or several to work out, with or without units, such as "12 m" or "(a) 7 m (b) 30 s"."""

import re

from yat.rules.forms.formula import Formula
from yat.rules.grading.mark import CORRECT, UNSURE, Mark
from yat.rules.grading.printed_keys import has_results, results_of
from yat.rules.grading.terms.spelling import is_verbatim
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text.patterns import regex

_IS_A_NAME = regex(r"\d(?:st|nd|rd|th)\b|\d-[^\W\d]|\d['′]|\d:\d|^[^\W\d]+[ -]\w+ \w")  # 1st law, 2-phase, 3' end, 9:3
_IS_WORKED = regex(r"\d\)? ?[-−+*/×÷^·] ?\(?[\d.]+\)* ?=(?!=)")  # no program assigns to 400/20


class Amount(Formula):
    name = "number"

    @staticmethod
    def fits(key: str) -> bool:
        results = results_of(key)
        if not has_results(key) or not all(result.quantities for result in results):
            return False
        first = results[0].quantities[0]
        is_code = "=" in key and "$" not in key and not first.tail and not _IS_WORKED.search(key)
        is_spelt_name = not re.search(r"\d", key) and first.tail  # Ninety-Five Theses
        return not (is_code or is_spelt_name or (len(key.split()) < 5 and not first.lead and _IS_A_NAME.search(key)))

    @staticmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        found = Formula.compare(answer, key, prompt, vocabulary)
        if (
            found != CORRECT
            or not re.fullmatch(r"[\d.]+", key)
            or key.rstrip(".") in re.findall(r"\d+(?:\.\d+)?", answer)
        ):
            return found
        # Zeros count to a program, in a code and in a version: 2.0, 0110 and 3.10. One worked out is none of these.
        is_recalled = (
            prompt
            and not re.search(r"\d", prompt)
            and re.search(r"\.\d*[1-9]", key)
            and re.search(r"[1-9]\d*\.\d", answer)
        )
        is_other_type = is_verbatim(key, prompt) and ("." in key.rstrip(".")) != ("." in answer.rstrip("."))
        return UNSURE if re.match(r"0\d", key) or is_recalled or is_other_type else found

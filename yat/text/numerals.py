"""Roman numerals and number words, as books number their front pages, parts and lists."""

_DIGITS = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def roman(value: int) -> str:
    text = ""
    for digit, worth in _DIGITS:
        times, value = divmod(value, worth)
        text += digit * times
    return text


ROMANS = {roman(value): value for value in range(1, 400)}
NUMBER_WORDS = {
    word: value
    for value, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), start=1)  # noqa: SIM905
}

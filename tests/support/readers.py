"""Sources that are long enough for several stretches."""

from tests.support.books import NOTES

_ROUTINE = (
    "On visit {n} the keeper lifted every frame in turn, looked over both of its sides, and set it back in the same "
    "order as before, and then wrote the weather and the date in the diary that hangs by the door of the shed."
)


def visits(first, count):
    return "\n\n".join(_ROUTINE.format(n=n) for n in range(first, first + count))


# Three stretches: two terms and a concept; a term; and a story that defines nothing.
LONG_NOTES = (
    NOTES.replace("## Foraging", f"{visits(1, 4)}\n\n## Foraging")
    .replace("## Swarming", f"{visits(5, 4)}\n\n## The last summer")
    .replace(
        "A *swarm* is a cloud of bees that leaves with the old queen to found a new colony.",
        "That August we carried all the boxes up to Hartside for the heather. Nobody in the village had ever gone "
        "as far as Hartside with a loaded cart and one old pony.",
    )
)


def captions(minutes):
    """A cue every ten seconds."""
    cues = (
        f"{n + 1}\n00:{n // 6:02}:{n % 6}0,000 --> 00:{n // 6:02}:{n % 6}9,000\n{_ROUTINE.format(n=n)}\n"
        for n in range(6 * minutes)
    )
    return "\n".join(cues)

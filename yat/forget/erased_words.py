"""Works out which words belong to the erased records alone, so that a later copy of them can be told from chance."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from yat.forget.repeated_words import RUN, Phrases, phrases_in, runs_of, telling_words
from yat.records import kinds
from yat.records.record import Record
from yat.text.tokens import words

_LEARNERS = (kinds.LearnerSaid, kinds.CorrectionWritten, kinds.Predicted, kinds.Retold, kinds.NoteKept)
_REMEMBERED = (kinds.PreferenceStated, kinds.FactNoted, kinds.SummaryWritten, kinds.ProfileProposed)
_MATERIAL = (kinds.QuestionAsked, kinds.QuestionsPrepared, kinds.GrillStarted, kinds.StretchOpened, kinds.SourceAdded)


@dataclass(frozen=True)
class ErasedWords:
    quoted: Phrases  # runs of words, short answers and names: what the engine repeats as it stands
    rephrased: Phrases  # single words too, since a model rephrases


def erased_words_of(
    records: Sequence[Record], erased: set[str], source: ErasedWords, remaining: Iterable[str], *, commands_stay: bool
) -> ErasedWords:
    """The phrases that only the erased records and `source` have. `remaining` is the text of the sources that stay."""
    quoted, rephrased = set(source.quoted.phrases), set(source.rephrased.phrases)
    first_said = dict.fromkeys(quoted | rephrased, -1)  # a source's words were there before any record
    for place, record in enumerate(records):
        data = record.data
        if record.id in erased and isinstance(data, _LEARNERS + _REMEMBERED):
            text = data.text.partition(" ")[2] if data.text.startswith("/") else data.text
            runs, single = runs_of(text), telling_words(text) if record.actor == "learner" else set()
            quoted |= runs | (single if len(words(text)) < RUN else set())
            rephrased |= single
            for phrase in runs | single:
                first_said.setdefault(phrase, place)
    suspect = quoted | rephrased
    for place, record in enumerate(records if suspect else ()):
        data = record.data
        if record.id not in erased and _is_original(data, commands_stay=commands_stay):
            suspect -= phrases_in(_text_of(data))
        elif isinstance(data, (kinds.TutorSaid, *_MATERIAL)):  # the learner took it from here, and not the reverse
            suspect -= {phrase for phrase in phrases_in(_text_of(data)) if first_said.get(phrase, -1) > place}
    for text in remaining if suspect else ():
        suspect -= phrases_in(text)
    return ErasedWords(Phrases(quoted & suspect), Phrases(suspect))


def _is_original(data: kinds.Data, *, commands_stay: bool) -> bool:
    match data:
        case kinds.NoteKept(origin="hand") | kinds.GrillStarted():  # either may hold a part that goes
            return False
        case kinds.LearnerSaid(text=text) if text.startswith("/"):
            return commands_stay
    return isinstance(data, (*_LEARNERS, *_MATERIAL, kinds.PreferenceStated))


def _text_of(data: kinds.Data) -> str:
    return "\n".join(_strings(data.model_dump()))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)

"""Works out which records are erased: the target's own, and then every record that cites an erased one."""

from collections.abc import Collection, Iterator, Sequence

from yat.forget.target import Target
from yat.records import kinds
from yat.records.record import Record

# The month's spending must still add up. None of these holds anyone's words.
_ACCOUNTS = (kinds.ModelCalled, kinds.BatchSubmitted, kinds.BatchClosed)
# Each of these closes what it cites, which would come back without it.
_CLOSINGS = (kinds.Retracted, kinds.ProfileDecided, kinds.NoteDropped, kinds.GrillFinished, kinds.LessonDigested)


def own_records(records: Sequence[Record], target: Target, points: Collection[str]) -> set[str]:
    """The ids of the records that belong to the target itself. `points` are those of a source."""
    if target.what == "source":
        return set(_on_source([record for record in records if record.env == target.env], target.name, points))
    lessons = lessons_of(records, target)
    if target.what == "env":
        own = [record for record in records if record.env == target.name or record.lesson in lessons]
    else:
        own = [record for record in records if record.lesson in lessons and not _only_fell_in_a_lesson(record.data)]
    return {record.id for record in own} | set(_preferences_stated_in(own, records))


def _preferences_stated_in(own: Sequence[Record], records: Sequence[Record]) -> Iterator[str]:
    """A preference belongs to no lesson and cites nothing, so it is known by the message that stated it."""
    said = [(record, record.data.text) for record in own if isinstance(record.data, kinds.LearnerSaid)]
    for record in records:
        if isinstance(record.data, kinds.PreferenceStated):
            before = (text for message, text in said if message.day == record.day and message.order < record.order)
            if any(record.data.text in " ".join(text.split()) for text in before):
                yield record.id


def lessons_of(records: Sequence[Record], target: Target) -> set[str]:
    if target.what == "env":
        return {record.lesson for record in records if record.lesson and record.env == target.name}
    return {target.name} if target.what == "lesson" else set()


def is_from(question: kinds.Question, stem: str, points: Collection[str]) -> bool:
    return question.point in points or any(
        cited and cited.stem == stem for cited in (question.citation, question.paper)
    )


def with_dependants(records: Sequence[Record], own: set[str], target: Target) -> set[str]:
    """The ids in `own`, with those of every record that must be erased because it cites one of them."""
    decisions = {r.cites[0]: r.data.decision for r in records if isinstance(r.data, kinds.ProfileDecided) and r.cites}
    refused = {proposal for proposal, decision in decisions.items() if decision != "accepted"}
    erased = set[str]()

    def goes(record: Record) -> bool:
        data, is_in_env = record.data, target.what == "env" and record.env == target.name
        if isinstance(data, _ACCOUNTS):
            return False
        if isinstance(data, kinds.MemoryRetracted):  # it closes the item that it names
            return is_in_env or not erased.isdisjoint(data.item.split("/"))
        if record.id not in own and erased.isdisjoint(record.cites):
            return False
        return is_in_env or not (isinstance(data, _CLOSINGS) or record.id in refused) or erased.issuperset(record.cites)

    erased |= own - {record.id for record in records}  # those of a run that was cut short, which are gone already
    size = -1
    while size != len(erased):  # one pass does it, unless a record was written by a clock that was behind
        size = len(erased)
        for record in records:
            if record.id not in erased and goes(record):
                erased.add(record.id)
    return erased


def _only_fell_in_a_lesson(data: kinds.Data) -> bool:
    match data:
        case kinds.NoteKept(origin="hand") | kinds.PointSuspended(suspended=False):
            return True
        case kinds.QuestionDropped(dropped=False) | kinds.ChapterOmitted(omitted=False) | kinds.AnswerWithdrawn():
            return True
        case kinds.CardsFollowed() | kinds.HistoryImported():
            return True
    return isinstance(data, kinds.SourceAdded | kinds.SourceRemoved | kinds.CourseRevised | kinds.QuestionsPrepared)


def _on_source(records: Sequence[Record], stem: str, points: Collection[str]) -> Iterator[str]:
    """The ids of a source's records. A message cites no source, so it goes with the question or stretch then open."""
    in_hand = False
    for record in records:
        match record.data:
            case kinds.QuestionAsked(question=question):
                goes = in_hand = is_from(question, stem, points)
            case kinds.StretchOpened(spot=kinds.Spot(stem=named)) | kinds.Moved(stem=named):
                goes = in_hand = named == stem
            case kinds.LessonClosed():
                goes = in_hand = False
            case kinds.LearnerSaid() | kinds.TutorSaid() | kinds.GuardBlocked():
                goes = in_hand
            case kinds.SourceAdded(stem=named) | kinds.SourceRemoved(stem=named):
                goes = named == stem
            case kinds.CourseRevised(stem=named) | kinds.ChapterOmitted(stem=named):
                goes = named == stem
            case kinds.HistoryImported(stem=named):
                goes = named == stem
            case kinds.CardsFollowed(versions=versions):  # any other source in it is then followed again
                goes = stem in versions
            case kinds.GrillStarted(questions=questions):
                goes = all(is_from(question, stem, points) for question in questions)
            case kinds.QuestionsPrepared(point=point, questions=questions, added=added):
                goes = point in points or any(is_from(question, stem, points) for question in questions + added)
            case kinds.NoteKept(point=name) | kinds.PointSuspended(point=name) | kinds.FactNoted(point=str(name)):
                goes = name in points
            case kinds.QuestionDropped(point=dropped):
                goes = dropped in points
            case kinds.ConceptStudied(sources=sources):
                goes = stem in sources
            case kinds.ModelAnswered():  # a draft may name the points of any earlier source, and the map has the rest
                goes = True
            case _:
                goes = False
        if goes:
            yield record.id

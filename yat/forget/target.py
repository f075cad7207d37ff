"""Lists the lessons, sources and envs that can be forgotten, and finds the one that the learner named."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from yat.errors import YatError
from yat.home.env.env_file import env_names
from yat.home.paths import Home
from yat.records import kinds
from yat.records.record import Record
from yat.sources.media import free_stem, media_files
from yat.text.tokens import shorten

TargetKind = Literal["lesson", "source", "env"]
_SHORTEST_PART = 6  # of a lesson's id


class Target(kinds.Frozen):
    what: TargetKind
    name: str
    env: str | None = None  # a source's

    @property
    def command(self) -> str:
        return f"yat forget {self.what} {self.name}" + f" --env {self.env}" * bool(self.env)


def lessons_in(records: Sequence[Record], env: str | None) -> list[dict[str, object]]:
    """Oldest first. Each `yat practice` command is a lesson of its own."""
    lessons = defaultdict(list)
    for record in records:
        if record.lesson:
            lessons[record.lesson].append(record)
    rows: list[dict[str, object]] = []
    for lesson, own in lessons.items():
        its_env = next((record.env for record in own if record.env), None)
        unit = next((r.data.unit for r in own if isinstance(r.data, kinds.LessonOpened)), "")
        messages = (r.data.text for r in own if isinstance(r.data, kinds.LearnerSaid) and r.data.text)
        said = " / ".join(sorted(messages, key=lambda text: text.startswith("/"))[:5])
        if env in (None, its_env):
            row = {"lesson": lesson, "day": own[0].day, "env": its_env, "unit": unit, "records": len(own)}
            rows.append(row | {"first_words": shorten(said, 60)})
    return rows


def sources_in(home: Home, records: Sequence[Record], env: str | None) -> list[Target]:
    """With those that were removed, and files that have been dropped in and not yet read."""
    added = [(r.env, r.data) for r in records if isinstance(r.data, kinds.SourceAdded) and r.env]
    found = {(its_env, source.stem) for its_env, source in added}
    for name in env_names(home):
        recorded = {source.file for its_env, source in added if its_env == name}
        found |= {(name, free_stem(file, ())) for file in media_files(home, name) if file not in recorded}
    return [Target(what="source", name=stem, env=its_env) for its_env, stem in sorted(found) if env in (None, its_env)]


def envs_in(home: Home, records: Sequence[Record]) -> list[str]:
    """With those whose folder was deleted by hand."""
    return sorted({*env_names(home), *(record.env for record in records if record.env)})


def find_target(
    home: Home, records: Sequence[Record], unfinished: Collection[Target], what: TargetKind, name: str, env: str | None
) -> Target:
    if what == "lesson":
        known = [Target(what=what, name=str(row["lesson"])) for row in lessons_in(records, env)]
    elif what == "source":
        known = sources_in(home, records, env)
    else:
        known = [Target(what=what, name=one) for one in envs_in(home, records)]
    known += [one for one in unfinished if one.what == what and one not in known and one.env in (None, env or one.env)]
    found = [one for one in known if one.name == name]
    if not found and what == "lesson" and len(name) >= _SHORTEST_PART:
        found = [one for one in known if one.name.startswith(name) or one.name.endswith(name)]
    if len(found) > 1:
        choices = ", ".join(one.env or one.name for one in found[:8])
        raise YatError(
            f"Several {what}s match {name!r} ({choices}). Give {'--env' if found[0].env else 'the whole id'}."
        )
    if not found:
        noun = "subject" if what == "env" else what
        raise YatError(f"There is no {noun} {name!r}{f' in {env}' * bool(env)}. `yat forget {what}` lists them.")
    if what != "lesson" and not is_folder_name(found[0].env or found[0].name):
        raise YatError(f"A record names the subject {found[0].env or name!r}, which no folder can have. Fix that line.")
    return found[0]


def is_folder_name(env: str) -> bool:
    """An env's name comes from the records, and is about to be part of a path that is deleted."""
    return bool(env) and env.lower() != "out" and not env.startswith(".") and not set(env) & set("/\\:\0")

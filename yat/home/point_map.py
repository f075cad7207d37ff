"""An env's optional map.toml: its points, their prerequisites, and questions written for them."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from yat.home.envs import Env
from yat.home.typed_files import AnyCase, Typed, Words, read_toml, validate


class WrittenQuestion(Typed):
    ask: str = Field(min_length=1)
    answers: tuple[Words, ...] = Field(min_length=1)
    quote: str = Field(min_length=1)  # words from the source, which tie the question to its passage
    hints: tuple[str, ...] = ()
    why: str = ""


class Point(Typed):
    id: Words = Field(min_length=1)
    title: Words
    unit: Words = ""
    kind: Annotated[Literal["fact", "concept", "procedure"], AnyCase] = "concept"
    requires: tuple[Words, ...] = ()
    questions: tuple[WrittenQuestion, ...] = ()


class PointMap(Typed):
    points: tuple[Point, ...] = ()

    @model_validator(mode="after")
    def _is_a_graph(self) -> Self:
        ids = [point.id for point in self.points]
        for point in self.points:
            if ids.count(point.id) > 1:
                raise ValueError(f"two points have the id {point.id!r}. Rename one.")
            if unknown := set(point.requires) - set(ids):
                raise ValueError(f"{point.id!r} requires {min(unknown)!r}, which is no point's id.")
        try:
            TopologicalSorter({point.id: point.requires for point in self.points}).prepare()
        except CycleError as error:
            raise ValueError(f"the prerequisites go in a circle: {' → '.join(error.args[1])}.") from None
        return self


def load_points(env: Env) -> tuple[Point, ...]:
    path = env.folder / "map.toml"
    return validate(PointMap, read_toml(path), path).points if path.exists() else ()

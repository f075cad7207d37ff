"""Every kind of record, as the model of its `data`. docs/reference/tables.md describes the stored format.

Learners keep these for years: a field may be added with a default, and never renamed or removed.
"""

# ruff: noqa: F403, F405

from yat.records.kinds.base import *
from yat.records.kinds.cards import *
from yat.records.kinds.deeptutor import *
from yat.records.kinds.evals import *
from yat.records.kinds.judging import *
from yat.records.kinds.lessons import *
from yat.records.kinds.memory import *
from yat.records.kinds.projects import *
from yat.records.kinds.questions import *
from yat.records.kinds.runs import *
from yat.records.kinds.sources import *

KINDS: dict[str, type[Data]] = {data.kind: data for data in Data.__subclasses__()} | {GateJudged.kind: GateJudged}

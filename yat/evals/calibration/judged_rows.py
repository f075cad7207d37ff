"""Has the judge mark many exchanges at once. Each judgement is recorded as it arrives, so none is paid for twice."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from hashlib import sha256

from yat.errors import YatError
from yat.home.home_lock import occupy
from yat.home.paths import Home
from yat.model.client import ModelClient
from yat.model.request import ModelError, Unusable
from yat.records.journal import Clock, Journal
from yat.records.kinds import Marks, ModelCalled, RowJudged
from yat.records.scan import read_journal
from yat.study.quality.reply_judge import Exchange, ask_judge, rubric_version

_FILES = "judged"
_FAILURES_IN_A_ROW = 5  # then it is the server or the API key, and no fault of the judge


class RecordingJudge:
    def __init__(self, home: Home, clock: Clock, client: ModelClient, at_once: int = 4) -> None:
        home.create()
        occupy(home, self)
        self.home, self.clock, self.client = home, clock, client
        self.rubric_version, self._at_once = rubric_version(), at_once
        self._journal = Journal(home.tracker, clock, _FILES)  # its lock lets any thread append

    def trace(self, call: ModelCalled) -> None:
        self._journal.append(call)

    def mark(self, exchanges: Sequence[Exchange], on_progress: Callable[[int, int], None]) -> list[Marks | None]:
        """The marks of each exchange, or None if unscored. A failed call is retried next time; a bad reply is not."""
        recorded = (record.data for record in read_journal(self.home.tracker, f"{_FILES}-"))
        known = {data.key: data.marks for data in recorded if isinstance(data, RowJudged)}
        keys = [self._key(exchange) for exchange in exchanges]
        wanted = {key: exchange for key, exchange in zip(keys, exchanges, strict=True) if key not in known}
        pool, failures = ThreadPoolExecutor(self._at_once), 0
        try:
            futures = [pool.submit(self._judge, key, exchange) for key, exchange in wanted.items()]
            for done, future in enumerate(as_completed(futures), start=1):
                try:
                    judged = future.result()
                    known[judged.key], failures = judged.marks, 0
                except ModelError as error:
                    failures += 1
                    if failures == min(_FAILURES_IN_A_ROW, len(set(keys))) or self.client.stop_reason():
                        raise YatError(f"{error} What was judged is saved, and the same command goes on.") from None
                on_progress(done, len(wanted))
        finally:
            pool.shutdown(cancel_futures=True)  # the calls under way are paid for, so they finish and are recorded
        return [known.get(key) for key in keys]

    def _judge(self, key: str, exchange: Exchange) -> RowJudged:
        try:
            judged = RowJudged(key=key, marks=ask_judge(self, exchange).marks)
        except Unusable:
            judged = RowJudged(key=key, marks=None)
        self._journal.append(judged)
        return judged

    def _key(self, exchange: Exchange) -> str:
        return sha256(json.dumps([self.client.name, self.rubric_version, exchange.as_task()]).encode()).hexdigest()

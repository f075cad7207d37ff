"""Publishes the records without a flow's checks, which take seconds."""

from yat.home.settings import Clock, load_settings
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing


def publish(learner):
    with publishing(learner.home, Clock.of(load_settings(learner.home))) as staged:
        load_records(staged, learner.home)

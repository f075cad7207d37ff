"""Tells the command that started a flow how far it has got, by `logging`, so that no task has to be handed it."""

import logging
from collections.abc import Callable

_LOGGER = logging.Logger(__name__)  # outside the tree of loggers, so that it reaches no log


def announce(*message: object) -> None:
    _LOGGER.info("", extra={"parts": message})


def listen(hear: Callable[..., None]) -> None:
    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            hear(*vars(record)["parts"])

    _LOGGER.handlers = [Listener()]

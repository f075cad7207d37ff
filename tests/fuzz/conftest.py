import pytest

from tests.fuzz.mutation import Fuzz

_FUZZERS = []


@pytest.fixture
def fuzz(request):
    _FUZZERS.append(Fuzz(request.node.name))
    return _FUZZERS[-1]


def pytest_terminal_summary(terminalreporter):
    if _FUZZERS:
        read, refused = sum(one.read for one in _FUZZERS), sum(one.refused for one in _FUZZERS)
        terminalreporter.write_line(
            f"{len(_FUZZERS)} fuzzers: {read:,} inputs read, {refused:,} refused with a message"
        )

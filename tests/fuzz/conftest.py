import pytest

from tests.fuzz.mutation import Fuzz


@pytest.fixture
def fuzz(request):
    fuzzer = Fuzz(request.node.name)
    yield fuzzer
    request.node.user_properties.append(("fuzz", (fuzzer.read, fuzzer.refused)))


def pytest_terminal_summary(terminalreporter):
    properties = (dict(report.user_properties) for report in terminalreporter.stats.get("", ()))
    if counts := [found["fuzz"] for found in properties if "fuzz" in found]:
        read, refused = map(sum, zip(*counts, strict=True))
        terminalreporter.write_line(f"{len(counts)} fuzzers: {read:,} inputs read, {refused:,} refused with a message")

import pytest

from tests.support.web import Visitor


@pytest.fixture
def visitor(learner):
    opened = Visitor(learner.home)
    yield opened
    opened.site.close()

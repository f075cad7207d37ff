import os

import pytest
from yat.flows.runtime import flow_process, runner


@pytest.fixture(scope="module")
def prefect_url(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))
        patch.setenv("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
        patch.setenv("DO_NOT_TRACK", "1")
        from prefect.settings import get_current_settings
        from prefect.testing.utilities import prefect_test_harness

        with prefect_test_harness(server_startup_timeout=120):
            yield get_current_settings().api.url


@pytest.fixture
def served(prefect_url, reader, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())  # `yat run` sets Prefect's variables
    monkeypatch.setattr(
        flow_process, "run_in_subprocess", runner.run_flow
    )  # a process for each run would import Prefect anew
    return reader

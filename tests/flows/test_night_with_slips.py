"""Nobody watches a night, so its report has to name what was mistyped."""

import pytest

from tests.support.edited_files import ENV, SLIPS
from yat.pipeline.nightly import run_nightly

pytestmark = pytest.mark.slow


def test_a_night_names_the_slip_in_each_env_even_with_nothing_new(reader):
    paths = []
    for number, (name, text, right, wrong) in enumerate(slip for slip in SLIPS if slip[0] != "config.toml"):
        reader.edit_env(ENV, f"env{number}")
        paths.append(reader.write(f"home/{name}".replace("bees", f"env{number}"), text.replace(right, wrong)))
    run_nightly(reader.home)
    report = run_nightly(reader.home)
    told = [line for line in report.problems + report.warnings if "Did you mean" in line]
    assert [path for path in paths if sum(str(path) in line for line in told) != 1] == []

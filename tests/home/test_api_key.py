import traceback

import pytest

from yat.errors import YatError
from yat.home import api_key
from yat.home.api_key import find_api_key
from yat.home.settings import Settings


@pytest.fixture
def no_variable(monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")


def test_the_variable_wins_and_the_command_is_not_run(tmp_path):
    assert find_api_key(Settings(key_command=f"touch {tmp_path}/ran")) == "dummy-key-for-tests"
    assert not (tmp_path / "ran").exists()


def test_the_key_is_the_first_line_and_is_fetched_once(no_variable, tmp_path):
    settings = Settings(key_command=f"echo >> {tmp_path}/calls; printf ' sk-one\\r\\nlogin: me\\n'")
    assert [find_api_key(settings), find_api_key(settings)] == ["sk-one", "sk-one"]
    assert (tmp_path / "calls").read_text() == "\n"
    assert find_api_key(Settings()) == ""


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo sk-secret; echo sk-secret >&2; exit 3", "status 3"),
        ("sk-secret", "not found"),
        ("true sk-secret", "printed nothing"),
        ("echo key: sk-secret", "other than an API key"),
        ("echo sk-secret; sleep 600 | cat", "no answer"),
    ],
)
def test_a_failure_repeats_neither_the_command_nor_its_output(no_variable, monkeypatch, capfd, command, cause):
    if "sleep" in command:
        monkeypatch.setattr(api_key, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(YatError, match=cause) as failure:
        find_api_key(Settings(key_command=command))
    assert "sk-secret" not in "".join([*traceback.format_exception(failure.value), *capfd.readouterr()])

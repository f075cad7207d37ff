from datetime import date

import pytest

from yat.errors import YatError
from yat.home.settings import Clock, load_settings, save_settings


def test_flags_beat_the_environment_which_beats_the_file(learner, monkeypatch):
    learner.write("home/config.toml", 'model = "file"\nprovider = "Anthropic"')
    assert load_settings(learner.home).model == "file"
    monkeypatch.setenv("YAT_MODEL", "variable")
    assert load_settings(learner.home).model == "variable"
    settings = load_settings(learner.home, model="flag")
    assert (settings.model, settings.provider) == ("flag", "anthropic")


def test_a_key_alone_does_not_switch_a_model_on(learner):
    assert load_settings(learner.home).provider == "none"


def test_saving_keeps_the_learners_comments(learner):
    learner.write("home/config.toml", '# mine\nmodel = "m"\n')
    save_settings(learner.home, provider="none")
    assert learner.home.config.read_text() == '# mine\nmodel = "m"\nprovider = "none"\n'


def test_the_day_is_the_learners_own(learner, monkeypatch):
    learner.write("home/config.toml", 'timezone = "Pacific/Auckland"')
    monkeypatch.setenv("YAT_NOW", "2027-03-01T20:00Z")
    assert Clock.of(load_settings(learner.home)).today() == date(2027, 3, 2)


@pytest.mark.parametrize(
    ("variable", "value"), [("YAT_NOW", "tomorrow"), ("YAT_PROVIDER", "unheard-of"), ("YAT_BASE_URL", "127.0.0.1:8080")]
)
def test_a_wrong_variable_is_named(learner, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    outcome = learner.run("chat")
    assert outcome.code == 1
    assert variable in outcome.err and value in outcome.err


@pytest.mark.parametrize("typed", ["America/New_York ", " america/new york"])
def test_a_time_zone_is_known_however_it_is_typed(learner, typed):
    learner.write("home/config.toml", f'timezone = "{typed}"')
    assert str(load_settings(learner.home).timezone) == "America/New_York"


@pytest.mark.parametrize(
    ("config", "fix"),
    [
        ('timezone = "Berlin"', "Did you mean 'Europe/Berlin'"),
        ('timezone = "../x"', "Write one as in"),
        ('[schedules]\ntimezone = "UTC"', r"move its line above \[schedules\]"),
    ],
)
def test_a_wrong_or_misplaced_time_zone_comes_with_its_fix(learner, config, fix):
    learner.write("home/config.toml", config)
    with pytest.raises(YatError, match=fix):
        load_settings(learner.home)

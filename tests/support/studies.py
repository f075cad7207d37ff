"""A subject as it stands now, for tests that call `yat.study` directly."""

from yat.home.env.env_file import load_env
from yat.home.settings import Clock, load_settings
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse


def study_of(learner, env="bees"):
    home = learner.home
    return Study(Learner(home, Clock.of(load_settings(home)), Warehouse(home.warehouse)), load_env(home, env))

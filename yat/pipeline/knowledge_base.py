"""The knowledge_base stage: updates the knowledge base of each env that is connected to DeepTutor."""

from yat.connectors.apps.deeptutor import Unavailable
from yat.errors import YatError
from yat.pipeline.model_jobs import EnvJobs
from yat.pipeline.run_ledger import RunReport
from yat.study.deeptutor.knowledge_base import left_out, refresh
from yat.study.study import Study

NONE_CONNECTED = "knowledge_base: no subject is connected to DeepTutor"


def connected_envs(jobs: EnvJobs) -> list[str]:
    learner = jobs.learner
    return [env.name for env in learner.envs if learner.state.envs[env.name].kb and env.spec.status != "archived"]


def refresh_knowledge_base(jobs: EnvJobs, env: str) -> RunReport:
    """A DeepTutor that is not there is a warning, since lessons go on without it. A failed build is a problem."""
    learner = jobs.learner.of_env(env)
    try:
        study = Study(learner, learner.envs[0])
        done = refresh(study, unattended=True)
    except Unavailable as error:
        return RunReport(warnings=[f"{env}: {error}"])
    except YatError as error:
        return RunReport(problems=[f"{env}: {error}"])
    return RunReport(
        [f"knowledge_base: {env}: {done}"], [f"{env}: {one}" for one in (*study.notices, *left_out(study))]
    )

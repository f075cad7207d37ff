"""Connects an env to DeepTutor, keeps its knowledge base there up to date, and deletes it again."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from yat.connectors.apps.deeptutor import HOME_VARIABLE, DeepTutor, Unavailable, is_ready
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.records import kinds
from yat.records.journal import new_id
from yat.records.kinds import KbSource
from yat.rules.knowledge_base import KnowledgeBaseState
from yat.study.deeptutor.contents import file_name, idle_settings, kb_documents
from yat.study.study import Study
from yat.text.tokens import counted

STAGING = ".kb-"  # in the home, which is private, and which `yat forget` clears


def open_deeptutor(
    home: Home, connected: kinds.KbConnected | None, *, unattended: bool = False, to_erase: bool = False
) -> DeepTutor:
    settings = load_settings(home).deeptutor
    if not (settings.enabled or to_erase):
        raise Unavailable("DeepTutor is switched off in config.toml.")
    program = shutil.which(Path(settings.command).expanduser() if "~" in settings.command else settings.command)
    if (unattended or to_erase) and connected and not program and Path(connected.program).name == settings.command:
        program = shutil.which(connected.program)
    if not program:
        raise Unavailable(f"DeepTutor is not installed: there is no `{settings.command}` on the PATH.")
    named = os.environ.get(HOME_VARIABLE) or settings.home or (connected.home if connected else "")
    # With no home, it would write into whatever folder yat was started in.
    folder = Path(named).expanduser().resolve() if named else home.root / "deeptutor"
    if not named:
        folder.mkdir(exist_ok=True)
    return DeepTutor(str(Path(program).absolute()), folder, settings)


def connect(study: Study) -> None:
    """Records the learner's decision to use DeepTutor, whether or not it is installed yet."""
    earlier, decision = study.progress.kb, kinds.KbConnected()
    with suppress(Unavailable):
        found = open_deeptutor(study.learner.home, earlier.connected if earlier else None)
        decision = kinds.KbConnected(program=found.program, home=str(found.home))
    if not earlier or (decision.program and decision != earlier.connected):
        study.record(decision)


def disconnect(study: Study) -> None:
    kb = study.progress.kb
    if not kb:
        raise YatError(f"{study.env.name} is not connected to DeepTutor.")
    study.record(kinds.KbDisconnected())
    study.notices += delete_all(study.learner.home, study.env.name, kb.connected, filter(None, [kb.name]))


def delete_all(home: Home, env: str, connected: kinds.KbConnected, known: Iterable[str]) -> list[str]:
    """Deletes the env's knowledge bases in DeepTutor. Returns a warning if any may be left."""
    names = list(known)
    try:
        deeptutor = open_deeptutor(home, connected, to_erase=True)
        for name in _ours(home, env, deeptutor.knowledge_bases(), names):
            deeptutor.delete(name)
    except YatError as error:
        return [f"{error} To delete its copy, run: deeptutor kb delete {name} --force" for name in names[-1:]]
    return []


def refresh(study: Study, *, force: bool = False, unattended: bool = False) -> str:
    """Builds the knowledge base anew after any change, as DeepTutor cannot replace a document. Says what it did."""
    env, kb = study.env, study.progress.kb
    if not kb:
        raise YatError(f"{env.name} is not connected to DeepTutor. `yat kb connect --env {env.name}` connects it.")
    try:
        return _refresh(study, kb, force=force, unattended=unattended)
    except YatError as error:
        if str(error) != kb.failure:
            study.record(kinds.KbFailed(problem=str(error)))
        raise


def _refresh(study: Study, kb: KnowledgeBaseState, *, force: bool, unattended: bool) -> str:
    home, env = study.learner.home, study.env
    deeptutor = open_deeptutor(home, kb.connected, unattended=unattended)
    if not unattended:  # it may have been installed or moved since, and the nightly flow must find it
        connect(study)
    vetted = [one.vetted(env.spec.knowledge_base.no_secrets_in) for one in kb_documents(study)]
    sources, texts = tuple(source for source, _ in vetted), {source: text for source, text in vetted if text}
    study.notices += idle_settings(study, sources)
    listed = deeptutor.knowledge_bases()
    is_whole = not kb.name or is_ready(listed, kb.name)
    if kb.synced and kb.synced.sources == sources and is_whole and not force:
        name, done = kb.name, "up to date"
        if kb.failure:
            study.record(kb.synced)
    else:
        name = _build(deeptutor, home, f"{_prefix(home, env.name)}{new_id()}", texts) if texts else None
        study.record(kinds.KbSynced(name=name, sources=sources))
        done = (
            f"built from {counted(len(texts), 'source')}" if name else "nothing to put in one, so context goes inline"
        )
    for old in _ours(home, env.name, listed, [kb.name]) - {name}:  # a killed build's too
        try:
            deeptutor.delete(old)
        except YatError as error:
            study.notices.append(f"An old knowledge base stays until the next refresh. {error}")
    return done


def _build(deeptutor: DeepTutor, home: Home, name: str, texts: dict[KbSource, str]) -> str:
    deeptutor.probe()
    for left_over in home.root.glob(f"{STAGING}*"):
        shutil.rmtree(left_over)
    with TemporaryDirectory(prefix=STAGING, dir=home.root) as folder:
        for source, text in texts.items():
            Path(folder, file_name(source)).write_text(text, encoding="utf-8")
        try:
            deeptutor.create(name, Path(folder))
            built = deeptutor.knowledge_bases().get(name, {"status": "missing"})
            if built.get("status") != "ready":
                raise YatError(f"DeepTutor lists the new one as {built.get('status')}.")
            if built.get("documents", len(texts)) != len(texts):
                raise YatError(f"DeepTutor took {built['documents']} of {counted(len(texts), 'document')}.")
        except YatError as error:
            with suppress(YatError):  # the next refresh tries again
                deeptutor.delete(name)
            raise YatError(f"The knowledge base was not built, and any earlier one stays in use. {error}") from None
    return name


def _prefix(home: Home, env: str) -> str:
    """The start of the name of each of this env's knowledge bases. Homes may share one DeepTutor."""
    own = sha256(os.fsencode(home.root / env)).hexdigest()[:8]
    return f"yat-{re.sub(r'[^A-Za-z0-9]+', '-', env)[:30]}-{own}-"


def _ours(home: Home, env: str, listed: Iterable[str], known: Sequence[str | None]) -> set[str]:
    return {name for name in listed if name.startswith(_prefix(home, env)) or name in known}


def left_out(study: Study) -> list[str]:
    kb = study.progress.kb
    sources = kb.sources if kb else ()
    return [f"{source.name} is left out, since {source.left_out}." for source in sources if source.left_out]


def status(study: Study) -> dict[str, Any]:
    kb = study.progress.kb
    sources, synced_at = (kb.sources, kb.synced_at) if kb else ((), None)
    then = {(one.kind, one.name): one.sha256 for one in sources}
    now = {(one.source.kind, one.source.name): one.source.sha256 for one in (kb_documents(study) if kb else ())}
    return {
        "env": study.env.name,
        "provider": kb.connected.provider if kb else None,
        "name": kb.name if kb else None,
        "synced_at": synced_at.astimezone(study.learner.clock.zone).isoformat() if synced_at else None,
        "failed": kb.failure if kb else None,
        "sources": [one.model_dump() for one in sources],
        "changed": sorted(name for kind, name in then.keys() | now if then.get((kind, name)) != now.get((kind, name))),
    }

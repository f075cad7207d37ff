"""Finds out whether a Dask cluster can do a school's run, before any home is sent to it. It needs no Prefect."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from yat.errors import YatError
from yat.extract.extras import install_command, is_installed
from yat.ops.servers import prefect_answers, without_login
from yat.school.nightly import SchoolRun, is_going

CONNECT_SECONDS = 10
_NAMED_WORKERS = 3
_SAME_INSTALL = "Start the scheduler and the workers from an install of this same yat[dask]."


def try_cluster(address: str, run: SchoolRun, api_url: str | None = None) -> None:
    """With `api_url`, the workers must reach Prefect's server too."""
    with _connected(address) as client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise YatError(
                f"The Dask scheduler at {address} has no workers. Start one: dask worker {address}"
            ) from None
        try:
            lacks = {"scheduler": client.run_on_scheduler(_lacks_extra)}  # it unpickles each task
        except (ImportError, AttributeError) as error:
            lacks = {"scheduler": error}
        answers = client.run(_lacks, run, api_url, on_error="return")
    lacks |= {f"worker {worker}": answer for worker, answer in answers.items()}
    unfit = [
        f"The Dask {name} {lack if isinstance(lack, str) else f'cannot run yat ({lack}). {_SAME_INSTALL}'}"
        for name, lack in lacks.items()
        if lack
    ]
    if unfit:
        others = len(unfit) - _NAMED_WORKERS
        raise YatError(" ".join(unfit[:_NAMED_WORKERS]) + f" And so on for {others} more." * (others > 0))


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    if _lacks_extra():
        raise YatError(f"--dask needs the extra `dask`. Run: {install_command('dask')}")
    import distributed

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # each failure is told once, in yat's words
    try:
        asyncio.run(asyncio.wait_for(_greet(distributed, address), CONNECT_SECONDS))
        client = cast(Any, distributed).Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise YatError(
            f"No Dask scheduler answers at {address}. Start it, or check the address: it is not the dashboard's."
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise YatError(f"{address!r} is no Dask scheduler's address, such as tcp://10.0.0.5:8786: {error}") from None
    with client:
        yield client


async def _greet(distributed: Any, address: str) -> None:
    """A client would wait for ever at a port that is open and silent, as that of Dask's dashboard is."""
    async with distributed.rpc(address, connection_args=distributed.Security().get_connection_args("client")) as peer:
        await peer.identity()


def _lacks_extra() -> str | None:
    return None if is_installed("dask") else f"lacks prefect-dask. {_SAME_INSTALL}"


def _lacks(run: SchoolRun, api_url: str | None) -> str | None:
    """Runs on each worker."""
    os.environ["DO_NOT_TRACK"] = "1"  # Prefect reads it as the first task imports it
    try:
        run.variables()
    except YatError as error:
        return str(error)
    if not is_going(run.school):
        return f"does not see this machine's lock on {run.school.lock}. Mount the storage with locks that all share."
    if api_url and not prefect_answers(api_url):
        return f"cannot reach Prefect at {without_login(api_url)}. Set PREFECT_API_URL to a server that all can reach."
    return _lacks_extra()

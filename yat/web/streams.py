"""Sends a part of a page again whenever it changes, as server-sent events, until some work is done."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

_FRAME_SECONDS = 0.05


def until_done(draw: Callable[[], str], is_running: Callable[[], bool]) -> Response:
    async def events() -> AsyncIterator[str]:
        sent = ""
        while is_running():
            if (drawn := await run_in_threadpool(draw)) != sent:
                yield f"data: {json.dumps(sent := drawn)}\n\n"
            await asyncio.sleep(_FRAME_SECONDS)
        yield "event: done\ndata:\n\n"

    return StreamingResponse(events(), media_type="text/event-stream")

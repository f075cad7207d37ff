"""GitHub's REST API, as far as the evidence check needs it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from pydantic import Base64Bytes

from yat.connectors.base import CouldNotCheck
from yat.connectors.http.api import Api, number_in
from yat.connectors.http.site import HttpResponse

FILES_IN_COMPARISON = 300  # GitHub lists no more, and does not say when it left some out
FILES_IN_COMMIT = 3000


@dataclass(frozen=True)
class File:
    filename: str
    status: str
    sha: str | None = None
    patch: str | None = None  # none for a file that is empty, binary, large or only renamed
    previous_filename: str | None = None

    @property
    def former_name(self) -> str | None:
        if self.status in ("added", "copied"):
            return None
        return self.previous_filename or self.filename


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: list[object]


@dataclass(frozen=True)
class Comparison:
    total_commits: int
    files: tuple[File, ...] = ()


@dataclass(frozen=True)
class CommitFiles:
    files: list[File]


@dataclass(frozen=True)
class Content:
    size: int
    content: Base64Bytes = b""


class EmptyRepository(CouldNotCheck):
    pass


class GitHub(Api):
    name = "GitHub"
    url = "https://api.github.com"
    url_variable = "YAT_GITHUB_URL"
    token_variables = ("GITHUB_TOKEN", "GH_TOKEN")
    needs_token = False
    refusals: ClassVar = {
        401: "GitHub refused the token, which may have expired. Put a new one in GITHUB_TOKEN.",
        403: "GitHub refused access. Set GITHUB_TOKEN to a token that may read the repository's contents.",
        404: "GitHub shows no such repository or branch. Check the name; a private repository needs a "
        "GITHUB_TOKEN that may read its contents.",
    }

    def __init__(self) -> None:
        super().__init__()
        self.limit_advice = "" if self.token else " With GITHUB_TOKEN set, the limit is far higher."

    def headers_for(self, path: str) -> Mapping[str, str]:
        media = "github.object" if "/contents/" in path else "github"  # the default type refuses a file over 1 MB
        return {"Accept": f"application/vnd.{media}+json", "X-GitHub-Api-Version": "2022-11-28"}

    def wait_asked(self, reply: HttpResponse, attempt: int) -> float | None:
        if reply.status not in (403, 429):
            return None
        if "retry-after" in reply.headers:
            return number_in(reply, "retry-after", 60)
        if reply.headers.get("x-ratelimit-remaining") == "0":
            return max(1, number_in(reply, "x-ratelimit-reset", time.time() + 60) - time.time())
        return 60 if reply.status == 429 or b"rate limit" in reply.body.lower() else None

    def refusal(self, reply: HttpResponse) -> CouldNotCheck:
        is_empty = reply.status == 409 and b"is empty" in reply.body
        return EmptyRepository("GitHub says the repository is empty. Push it.") if is_empty else super().refusal(reply)

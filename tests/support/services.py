"""GitHub, Figma and Google Docs on loopback, written from their API references. They are not the real services."""

import base64
import json
import re
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

TOKEN = "made-up-token"


@dataclass
class Answer:
    status: int = 200
    body: object = ""  # JSON, unless it is text or bytes
    headers: dict = field(default_factory=dict)
    ending: str = "whole"  # or: torn, hang, drip


@dataclass
class Request:
    path: str
    query: dict
    headers: object


class Server:
    """Gives the answers in `script` first, and then those of `answer`."""

    def __init__(self):
        self.script, self.requests = [], []
        self._closing = threading.Event()
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                respond(self)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *_: None  # a client may hang up
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        return Answer(404)

    def _respond(self, handler):
        url = urlsplit(handler.path)
        self.requests.append(Request(unquote(url.path), dict(parse_qsl(url.query)), handler.headers))
        answer = self.script.pop(0) if self.script else self.answer(self.requests[-1])
        if answer.ending == "hang":
            self._closing.wait()
            return
        body = answer.body if isinstance(answer.body, str | bytes) else json.dumps(answer.body)
        body = body.encode() if isinstance(body, str) else body
        handler.send_response(answer.status)
        length = len(body) + (0 if answer.ending == "whole" else 10_000)
        for name, value in ({"Content-Length": length} | answer.headers).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)
        while answer.ending == "drip" and not self._closing.wait(0.02):
            handler.wfile.write(b" ")


class GitHub(Server):
    """Serves a real repository as me/shop, which was once called me/old-shop."""

    _STATUSES = (("A", "added"), ("M", "modified"), ("D", "removed"), ("R", "renamed"))

    def __init__(self, repo):
        super().__init__()
        self.repo, self.is_private, self.files_per_page, self.longest_patch = repo, False, 300, 100_000

    def answer(self, request):
        credentials = request.headers["Authorization"]
        if not request.headers["User-Agent"]:
            return Answer(403, "Request forbidden by administrative rules.")
        if credentials not in (None, f"Bearer {TOKEN}"):
            return Answer(401, {"message": "Bad credentials"})
        if request.path.startswith("/repos/me/old-shop/"):
            moved = f"{self.url}/repositories/7/{request.path.split('/', 4)[4]}?{urlencode(request.query)}"
            return Answer(301, {"message": "Moved Permanently"}, {"Location": moved})
        route = re.fullmatch(r"/(?:repos/me/shop|repositories/7)/(commits|compare|contents)/?(.*)", request.path, re.S)
        if not route or (self.is_private and not credentials):
            return Answer(404, {"message": "Not Found"})
        if not self.repo.git("branch"):
            return Answer(409, {"message": "Git Repository is empty."})
        try:
            return getattr(self, f"_{route[1]}")(request, route[2])
        except subprocess.CalledProcessError:
            return Answer(404, {"message": "Not Found"})

    def _commits(self, request, sha):
        if sha:
            files = self._files(self.repo.git("hash-object", "-t", "tree", "--stdin"), sha, 3000)
            page, headers = self._page(request, files, self.files_per_page)
            return Answer(200, {"sha": sha, "files": page}, headers)
        lines = self.repo.git("rev-list", "--parents", request.query.get("sha", "main"), "--").splitlines()
        commits = [{"sha": line[:40], "parents": [{"sha": sha} for sha in line.split()[1:]]} for line in lines]
        return Answer(200, *self._page(request, commits, min(100, int(request.query.get("per_page", 30)))))

    def _compare(self, request, span):
        base, head = span.split("...")
        total = int(self.repo.git("rev-list", "--count", f"{base}..{head}"))
        return Answer(200, {"status": "ahead", "total_commits": total, "files": self._files(base, head, 300)})

    def _contents(self, request, path):
        content = self.repo.output("cat-file", "blob", f"{request.query['ref']}:{path}")
        is_large = len(content) > 1_000_000
        if is_large and "object" not in request.headers["Accept"]:
            return Answer(403, {"errors": [{"code": "too_large"}]})
        encoded = "" if is_large else base64.encodebytes(content).decode()
        return Answer(200, {"type": "file", "size": len(content), "content": encoded})

    def _page(self, request, entries, size):
        number = int(request.query.get("page", 1))
        following = f"{self.url}{request.path}?{urlencode(request.query | {'page': number + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if entries[number * size :] else {}
        return entries[(number - 1) * size : number * size], headers

    def _files(self, base, head, limit):
        raw = self.repo.output("diff", "--raw", "--no-abbrev", "-z", "-M", base, head).decode()
        entries = re.findall(r":\d+ \d+ \w+ (\w+) (?:(R)\d+\0([^\0]+)|(\w))\0([^\0]+)\0", raw)
        diffs = re.split(r"(?m)^diff --git ", self.repo.output("diff", "-M", base, head).decode(errors="replace"))[1:]
        files = []
        for (sha, renamed, previous, letter, name), diff in zip(entries, diffs, strict=True):
            file = {"sha": sha, "filename": name, "status": dict(self._STATUSES)[renamed or letter]}
            patch = "".join(diff.partition("\n@@")[1:]).strip("\n")
            file |= {"patch": patch} if 0 < len(patch) <= self.longest_patch else {}
            files.append(file | ({"previous_filename": previous} if previous else {}))
        return files[:limit]


class Figma(Server):
    """Serves `pages` as the file KEY123."""

    pages = ()

    def answer(self, request):
        if request.headers["X-Figma-Token"] != TOKEN:
            return Answer(403, {"status": 403, "err": "Invalid token"})
        if request.path != "/v1/files/KEY123":
            return Answer(404, {"status": 404, "err": "Not found"})
        return Answer(200, {"name": "Shop", "version": "42", "document": node("DOCUMENT", "Document", *self.pages)})


def node(kind, name, *children, **properties):
    return {"id": "1:2", "type": kind, "name": name} | ({"children": children} if children else {}) | properties


class GoogleDocs(Server):
    """Serves `tabs` as the document doc-1_A."""

    tabs = ()

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return google_error(401, "UNAUTHENTICATED")
        if request.path != "/v1/documents/doc-1_A":
            return google_error(404, "NOT_FOUND")
        has_tabs = request.query.get("includeTabsContent") == "true"
        content = {"tabs": self.tabs} if has_tabs else self.tabs[0]["documentTab"]
        return Answer(200, {"documentId": "doc-1_A", "title": "Report", "revisionId": "r9"} | content)


def google_error(code, status, reason=None):
    details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason}] if reason else []
    return Answer(code, {"error": {"code": code, "message": "...", "status": status, "details": details}})


def tab(title, *content, children=()):
    body = {"content": [{"endIndex": 1, "sectionBreak": {}}, *content]}
    return {"tabProperties": {"title": title}, "documentTab": {"body": body}, "childTabs": children}


def paragraph(text, style="NORMAL_TEXT"):
    runs = [{"textRun": {"content": part}} for part in (text[:3], f"{text[3:]}\n")]
    return {"paragraph": {"elements": runs, "paragraphStyle": {"namedStyleType": style}}}


def table(*rows):
    cells = [{"tableCells": [{"content": [paragraph(cell)]} for cell in row]} for row in rows]
    return {"table": {"tableRows": cells}}

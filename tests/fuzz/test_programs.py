"""What other programs print, and a learner's code."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.mutation import SCALE, damaged_tree
from yat.claude_code.transcript import replies_since
from yat.connectors.apps.deeptutor_events import read_run
from yat.connectors.code.git_documents import matcher
from yat.connectors.code.github import patched
from yat.connectors.code.source_code import working_lines
from yat.rules.project.expected_work import expected_by
from yat.rules.project.web_routes import declared_in
from yat.rules.retro.patches import patch_of

PAIR = {"question": "Who?", "correct_answer": "A", "options": {"A": "drone"}, "explanation": "It is male."}
EVENTS = [
    {"type": "sources", "session_id": "s", "metadata": {"sources": [{"type": "rag", "title": "notes.md"}]}},
    {"type": "content", "content": "Bees [1](#ref-1) xs[a🅱️c]"},
    {"type": "result", "metadata": {"response": "Bees.", "summary": {"results": [{"qa_pair": PAIR}]}}},
    {"type": "done", "metadata": {"status": "completed"}},
]
ENTRY = {"type": "assistant", "message": {"model": "m", "content": [{"type": "text", "text": "Why?"}]}}
CODE = {
    "api.py": 'r = APIRouter(prefix="/a")\n@r.get("/{id}")\ndef f(id):\n    """Doc."""\n    return db.all(id)  # x\n',
    "api.js": "/* a */ app.route('/a/:id').get((q, r) => { r.send(`x${1}`) }) // b\nrouter.post(\"/b\", f);\n",
    "Api.java": '@RequestMapping("/a") class A { @GetMapping(value = "/{id}") int f() { return 1; } }\n',
}


def lines_of(entries):
    return "".join(f"{json.dumps(entry)}\n" for entry in entries)


def test_deeptutors_events(fuzz):
    def check(output):
        run = read_run(output)
        shown = run.text + run.fault + "".join(pair.question + pair.answer for pair in run.pairs)
        assert "\x1b" not in shown
        # All of these go into a record.
        "".join([shown, run.session_id or "", *run.files]).encode()

    fuzz(600, lambda chance: lines_of(damaged_tree(chance, event) for event in EVENTS), check)
    fuzz.texts(400, [lines_of(EVENTS)], check)


def test_a_bad_line_in_claude_codes_transcript_hides_no_later_reply(fuzz, tmp_path):
    path = tmp_path / "transcript.jsonl"

    def check(text):
        path.write_bytes(f"{text}\n{lines_of([ENTRY])}".encode())
        replies, offset = replies_since(path, 0)
        assert replies[-1] == "Why?" and offset == path.stat().st_size

    fuzz(300, lambda chance: json.dumps(damaged_tree(chance, ENTRY)), check)
    fuzz.texts(300, [json.dumps(ENTRY)], check)


FILES = st.lists(st.sampled_from(["a", "b", "", "-", "+a", "\\", "\r", "\f", "@@ -1 +1 @@"]), max_size=20).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)


@settings(max_examples=100 * SCALE)
@given(FILES, FILES)
def test_a_patch_that_yat_wrote_applies_both_ways(old, new):
    patch = patch_of({"f": old}, {"f": new}, "")
    assert (patched(old, patch), patched(new, patch, backwards=True)) == (new, old)


def test_damaged_patches(fuzz):
    patch = patch_of({"f": "a\nb\nc\n"}, {"f": "a\nc\nd"}, "")
    fuzz.texts(500, [patch], lambda text: patched("a\nb\nc\n", text))


def test_source_code(fuzz):
    for name, source in CODE.items():
        fuzz.texts(150, [source], lambda text, name=name: (working_lines(name, text), list(declared_in(name, text))))


def test_a_plans_wording_and_patterns_for_documents(fuzz):
    fuzz.texts(
        300,
        ["GET and POST /a/{id}, `f()` and routes for users, orders and products"],
        lambda text: expected_by(text[:700]),
    )  # the most that a plan holds
    fuzz.texts(300, ["epics/*/stories/**/[a-c]?.md"], lambda text: matcher([text[:200]]).fullmatch("epics/a/b.md"))

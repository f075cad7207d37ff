"""Most of an opener's time goes on imports, so it loads nothing that only a later turn needs."""

import subprocess
import sys

_LATER = ("yat.tutor.capabilities.", "yat.tutor.commands.", "yat.tutor.tools.", "markdown_it", "pygments")


def test_the_opener_loads_no_capability_command_tool_or_markdown(reader):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import yat.__main__ as m; m.main()"
    done = subprocess.run([sys.executable, "-c", script, "chat", "--json"], input="", capture_output=True, text=True)
    *events, modules = done.stdout.splitlines()
    assert '"completed"' in events[-1] and "yat.tutor.lesson.opener" in modules.split()
    assert [name for name in modules.split() if name.startswith(_LATER)] == []

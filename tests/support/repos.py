"""Real Git repositories, made without the machine's git config."""

import os
import subprocess


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, given=""):
        return self.output(*arguments, given=given).decode().strip()

    def output(self, *arguments, given=""):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=Learner", "-c", "user.email=learner@example.com", *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.path, env=env, input=given.encode(), check=True, capture_output=True
        ).stdout

    def write(self, files):
        """`files` maps a path to its text or bytes, or to None to delete it."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files, message="Work"):
        """Returns the commit's hash."""
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def push(self):
        """To a bare repository beside this one."""
        if not self.git("remote"):
            remote = self.path.with_name(f"{self.path.name}-origin.git")
            self.git("init", "--quiet", "--bare", "--initial-branch=main", remote)
            self.git("remote", "add", "origin", remote)
        self.git("push", "--quiet", "--set-upstream", "origin", "HEAD")

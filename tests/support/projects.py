"""A learner who builds a shop's API in a real repository."""

PLAN = """
[[weeks]]
title = "The API"

[[weeks.tasks]]
title = "Build the API"
done_when = "It has routes for users, orders and products."

[[weeks.tasks]]
title = "Take payments"
expect = ["refund"]
"""
MEETING = """# Meeting with the mentor

We looked at the schema.

## Action items
- Use SQLite, not Postgres
- Send the schema by Friday
"""


def route(name):
    return {f"routes/{name}.py": f'@app.get("/{name}")\ndef list_{name}():\n    return db.all("{name}")\n'}


def set_up(learner, more="", evidence='git = "../../../shop"'):
    learner.edit_env(f'title = "Shop"\nmode = "project"\n{more}\n[project.evidence]\n{evidence}\n')


def subtasks(learner):
    return learner.ok("project", "--json").json["subtasks"]


def statuses(learner):
    return [subtask["status"] for subtask in subtasks(learner)]

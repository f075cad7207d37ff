"""Runs `yat evals run`, and reads its JSON."""

BEGS = "case/learn/begs-for-the-term"


def gate(learner, *cases, options=()):
    return learner.run("evals", "run", "--json", *options, *(f"--case={case}" for case in cases))


def stoppers(outcome):
    return {finding["case"]: finding["why"] for finding in outcome.json["findings"] if finding["stops"]}


def attempt(outcome):
    return outcome.json["cases"][0]["attempts"][0]


def broken(outcome, tier="rules"):
    return {fault["rule"] for fault in attempt(outcome)["tiers"][tier]["faults"]}

"""`yat usage`: a month's tokens and cost."""

from datetime import date
from typing import Annotated, Any

import typer

from yat.cli.common import HOME, JsonOption, out, print_json, say, table
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.rules.spending import TOKENS, dollars
from yat.study.model_calls.usage import usage_report
from yat.warehouse.connection import Warehouse


def usage(
    month: Annotated[str | None, typer.Option(metavar="YYYY-MM", help="Default: this month.")] = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See what the model cost in a month, and how much of your budget is left."""
    settings = load_settings(home)
    today = Clock.of(settings).today()
    try:
        first = date.fromisoformat(f"{month}-01") if month is not None else today
    except ValueError:
        raise typer.BadParameter(f"Write it as in {today:%Y-%m}.", param_hint="--month") from None
    report = usage_report(home, Warehouse(home.warehouse), settings, first, today)
    if as_json:
        print_json(report)
    else:
        _show_usage(report)


def _show_usage(report: dict[str, Any]) -> None:
    rows = [
        [
            row["purpose"],
            row["model"] + " (batch)" * row["batch"],
            *(f"{row[name]:,}" for name in ("calls", *TOKENS)),
            "unpriced" if row["cost"] is None else dollars(row["cost"]),
        ]
        for row in report["rows"]
    ]
    if rows:
        out.print(table(rows, ["Purpose", "Model", "Calls", "In", "Out", "Cache\nread", "Cache\nwrite", "Cost"]))
    cap = "" if report["monthly_cap"] is None else f" The monthly cap is {dollars(report['monthly_cap'])}."
    rest = ", without what is unpriced" * bool(report["unpriced"])
    total = (
        f"{dollars(report['cost'])} in {report['month']}{rest}." if rows else f"No model calls in {report['month']}."
    )
    say(total + cap, "bold")
    for model in report["unpriced"]:
        say(f'{model} has no price. Give its input and output prices under [budget.prices."{model}"] in config.toml.')
    if report["stopped"]:
        say(report["stopped"], "yellow")

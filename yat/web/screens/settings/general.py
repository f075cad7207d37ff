"""Settings: the model in use, the spending cap, and export."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from yat.errors import YatError
from yat.home.settings import load_settings
from yat.study.model_calls import usage
from yat.web.routes import Routes
from yat.web.visit import Visit

routes = Routes()


@routes.get("/settings")
def settings(visit: Visit) -> Response:
    chosen = load_settings(visit.home)
    spent = usage.usage_report(visit.home, visit.warehouse, chosen, visit.today, visit.today)
    return visit.page("settings/general.html", settings=chosen, spent=spent, folder=str(visit.home.root))


@routes.post("/settings/cap")
def set_cap(visit: Visit) -> Response:
    try:
        cap = float(visit.given("cap")) if visit.given("cap") else None
    except ValueError:
        raise YatError("The cap is an amount in US dollars, such as 5 or 7.50.") from None
    usage.set_cap(visit.home, cap)
    visit.site.set_lessons_aside()
    return visit.go_back("There is no cap now." if cap is None else f"The cap is ${cap:,.2f} a month.")


@routes.post("/settings/export")
def export(visit: Visit) -> Response:
    from yat.ops.export_home import export_home

    folder = Path(mkdtemp(prefix="yat-export-"))
    target, clear_up = folder / f"yat-{visit.today}.zip", BackgroundTask(shutil.rmtree, folder)
    try:
        export_home(visit.home, target, overwrite=False)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return FileResponse(target, filename=target.name, background=clear_up)

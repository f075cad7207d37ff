"""Writes the equations of Word and PowerPoint as LaTeX."""

from lxml import etree

from yat.extract.maths import latex
from yat.text.formulas.symbols import FUNCTIONS

Element = etree._Element

_SCRIPTS = {"double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def value_of(element: Element | None) -> str:
    """Its `val` attribute, in whichever namespace."""
    return "" if element is None else next((value for key, value in element.items() if key.endswith("}val")), "")


def office_latex(equation: Element) -> str:
    return latex.tidied(_latex(equation))


def _latex(element: Element) -> str:
    tag = local_name(element)
    if tag.endswith("Pr") or tag == "del":
        return ""
    settings = {local_name(setting): value_of(setting) for setting in element.iterfind(f"{{*}}{tag}Pr/*")}
    if tag == "r":
        return _run("".join(text.text or "" for text in element.iterfind("{*}t")), settings)
    if tag == "m" and element.find("{*}mr") is not None:
        return latex.grid([[_latex(cell) for cell in row.iterfind("{*}e")] for row in element.iterfind("{*}mr")])
    parts = [(local_name(child), _latex(child)) for child in element]
    return _construct(element, settings, parts) or latex.joined(part for _, part in parts)


def _run(text: str, settings: dict[str, str]) -> str:
    if text.isalpha() and text.isascii() and (script := _SCRIPTS.get(settings.get("scr", ""))):
        return f"\\{script}{{{text}}}"
    is_upright = "nor" in settings or settings.get("sty") in ("p", "b")
    return latex.words(text) if is_upright else latex.signs(text.replace("&", ""))  # which marks where rows align


def _construct(element: Element, settings: dict[str, str], parts: list[tuple[str, str]]) -> str:
    named = dict(parts)
    base, below, above = (named.get(name, "") for name in ("e", "sub", "sup"))
    items = [part for name, part in parts if name == "e"]
    match local_name(element):
        case "f" if settings.get("type") == "noBar":
            return latex.grid([[named.get("num", "")], [named.get("den", "")]])
        case "f":
            return latex.fraction(named.get("num", ""), named.get("den", ""))
        case "sSub" | "sSup" | "sSubSup":
            return latex.scripted(base, below, above)
        case "sPre":
            return latex.scripted("", below, above) + base
        case "rad":
            return latex.root(base, named.get("deg", ""))
        case "nary":
            return f"{latex.scripted(latex.signs(settings.get('chr', '∫')), below, above)} {base}"
        case "d":
            return _delimited(element, settings, items)
        case "acc":
            return latex.over(base, settings.get("chr", "\u0302"))
        case "bar":
            return (r"\overline" if settings.get("pos") == "top" else r"\underline") + latex.group(base)
        case "limLow" if latex.tidied(base)[1:] in FUNCTIONS:
            return latex.scripted(base, named.get("lim", ""))
        case "limLow" | "limUpp" as tag:
            command = r"\underset" if tag == "limLow" else r"\overset"
            return command + latex.group(named.get("lim", "")) + latex.group(base)
        case "groupChr":
            command = r"\overset" if settings.get("pos") == "top" else r"\underset"
            return command + latex.group(latex.signs(settings.get("chr", "⏟"))) + latex.group(base)
        case "func":
            return f"{named.get('fName', '')} {base}"
        case "eqArr":
            return latex.grid([[item] for item in items])
        case "borderBox" if any(name.startswith("strike") for name in settings):
            return r"\cancel" + latex.group(base)
        case "phant" if settings.get("show") in ("0", "off", "false"):
            return " "
        case "oMathPara":
            return latex.grid([[part] for name, part in parts if name == "oMath"])
    return ""


def _delimited(element: Element, settings: dict[str, str], items: list[str]) -> str:
    opening, closing = settings.get("begChr", "("), settings.get("endChr", ")")
    inner = [child for child in element.iterfind("{*}e/*") if not local_name(child).endswith("Pr")]
    if opening + closing == "()" and len(inner) == 1 and value_of(inner[0].find("{*}fPr/{*}type")) == "noBar":
        halves = [_latex(half) for half in inner[0] if local_name(half) in ("num", "den")]
        if len(halves) == 2:
            return latex.binomial(*halves)
    return latex.fenced(opening, latex.signs(settings.get("sepChr", "|")).join(items), closing)

"""The colours, each with one meaning. They hold on light and on dark, and style.css names them as variables."""

from pathlib import Path

INTRODUCED, EXPLAINED, RECALLED = "#98a1af", "#4182e0", "#1fa076"
RIGHT, ATTENTION, NEUTRAL = RECALLED, "#e07d1c", INTRODUCED
PAPER, INK = "var(--paper)", "currentColor"
STATES = {"new": PAPER, "introduced": INTRODUCED, "explained": EXPLAINED, "recalled": RECALLED}

_DOTS = f'<circle cx="9" cy="20" r="7" fill="{EXPLAINED}"/><circle cx="22" cy="12" r="7" fill="{RECALLED}"/>'
_NAME = '<text x="35" y="23" font-family="sans-serif" font-size="22" font-weight="600" fill="#76808f">yat</text>'
ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_DOTS}</svg>'
LOGO = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 32">{_DOTS}{_NAME}</svg>'

_LIGHT = {
    "primaryColor": "#26303f",
    "backgroundColor": "#fcfbf8",
    "secondaryBackgroundColor": "#f1efe9",
    "textColor": "#1d2430",
    "borderColor": "#dedbd2",
}
_DARK = {
    "primaryColor": "#66758d",
    "backgroundColor": "#14171c",
    "secondaryBackgroundColor": "#20252d",
    "textColor": "#e7e9ed",
    "borderColor": "#343b46",
}
THEME: dict[str, object] = {
    **{f"theme.light.{name}": colour for name, colour in _LIGHT.items()},
    **{f"theme.dark.{name}": colour for name, colour in _DARK.items()},
    "theme.headingFontSizes": ["1.75rem", "1.25rem", "1.1rem"],
    "theme.headingFontWeights": [600, 600, 600],
}

_VARIABLES = {
    "introduced": INTRODUCED,
    "explained": EXPLAINED,
    "recalled": RECALLED,
    "attention": ATTENTION,
    **{
        variable: f"light-dark({_LIGHT[name]}, {_DARK[name]})"
        for variable, name in (
            ("paper", "backgroundColor"),
            ("shade", "secondaryBackgroundColor"),
            ("rule", "borderColor"),
        )
    },
}
STYLE = "<style>body {{ {} }}\n{}</style>".format(
    " ".join(f"--{name}: {colour};" for name, colour in _VARIABLES.items()),
    Path(__file__).with_name("style.css").read_text(encoding="utf-8"),
)

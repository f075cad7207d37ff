"""Recognises placeholder text, such as TODO or lorem ipsum, which does not count as work."""

import re

_PLACEHOLDER = re.compile(
    r"""[\W\d_]*+(?:
        (?:todo|tbd|tbc|tba|fixme|wip|xxx+|placeholder|coming\ soon|to\ do|to\ come|to\ follow
           |to\ be\ (?:done|written|added|completed|decided|determined))(?:\W*|\s*[:(\]–—].*|\ -\ .*)
        |(?-i:TODO|TBD|FIXME)\s.*
        |lorem\ ipsum.*
        |(?:write|add|insert|fill\ in|your)\b.{0,60}\b(?:here|later)\W*
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_BLANK_TO_FILL = re.compile(r"(?:• |\d+\. )?(?:\[[^][]*\]|<[^<>]*>|\{\{[^{}]*\}\}|\[ \] .*)\.?")


def is_placeholder(line: str) -> bool:
    """Whether the line only holds a place for work. A row of a table does if all its cells do."""
    cells = (cell.strip() for cell in line.split("|") if re.search(r"[^\W_]", cell))
    return all(_PLACEHOLDER.fullmatch(cell) or _BLANK_TO_FILL.fullmatch(cell) for cell in cells)

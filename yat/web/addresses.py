"""Writes the address of a screen."""

from urllib.parse import quote, urlencode


def url(*parts: object, **query: object) -> str:
    """From the app's root, which every page has as its base. A parameter with no value is left out."""
    given = urlencode({name: value for name, value in query.items() if value is not None and value != ""})
    return ("/".join(quote(str(part), safe=":@") for part in parts) or "./") + f"?{given}" * bool(given)


def in_subject(env: str, *parts: object, **query: object) -> str:
    return url("subjects", env, *parts, **query)

"""Cuts a book's HTML down to what can only be looked at: nothing in it runs, leads anywhere or asks another server."""

import re
from collections.abc import Callable

import nh3


def _names(text: str) -> set[str]:
    return set(text.split())


_HTML = _names(
    """a abbr address article aside b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn
    div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hgroup hr i img ins kbd li main mark nav ol p
    pre q rp rt ruby s samp section small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u
    ul var wbr"""
)
_MATHML = _names(
    """math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle
    msub msubsup msup mtable mtd mtext mtr munder munderover none semantics"""
)
_SVG = _names(
    """circle clipPath defs desc ellipse g image line linearGradient marker mask path pattern polygon polyline
    radialGradient rect stop svg symbol text tspan use"""
)
_UNSHOWN = _names(
    """annotation annotation-xml audio button canvas dialog foreignObject iframe noembed noframes noscript object script
    select style template textarea title video"""
)
_OF_ALL = _names("aria-hidden aria-label class dir epub:type hidden id lang role style title")
_OF_HTML = _names("align alt border colspan height open reversed rowspan scope span start type valign value width")
_OF_MATHML = _names(
    """accent accentunder alttext columnspan depth display displaystyle fence form height largeop linethickness lspace
    mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits rowspan rspace scriptlevel separator
    stretchy symmetric voffset width"""
)
_OF_SVG = _names(
    """clip-path clip-rule cx cy d dominant-baseline dx dy fill fill-opacity fill-rule font-family font-size font-style
    font-weight gradientTransform gradientUnits height marker-end marker-mid marker-start markerHeight markerUnits
    markerWidth mask offset opacity orient patternUnits points preserveAspectRatio r refX refY rx ry stop-color
    stop-opacity stroke stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity stroke-width text-anchor
    transform viewBox width x x1 x2 y y1 y2"""
)
_ATTRIBUTES = {
    "*": _OF_ALL,
    **dict.fromkeys(_HTML, _OF_HTML),
    **dict.fromkeys(_MATHML, _OF_MATHML),
    **dict.fromkeys(_SVG, _OF_SVG),
    "img": _OF_HTML | {"src"},
    "image": _OF_SVG | {"href"},
    "use": _OF_SVG | {"href"},
}
_FETCHES = re.compile(r"url\((?!['\"]?#)|(?:image|image-set|src)\(|\\", re.IGNORECASE)  # an escape could spell any


def safe_markup(html: str, picture_at: Callable[[str], str | None]) -> str:
    """`picture_at` gives the address to put in place of a picture's, or None to leave it out."""

    def checked(tag: str, name: str, value: str) -> str | None:
        if name in ("src", "href"):
            return picture_at(value) if tag != "use" else value if value.startswith("#") else None
        if name == "style" or name in _OF_SVG:
            return ";".join(part for part in value.split(";") if not _FETCHES.search(part))
        return value

    return nh3.clean(
        html,
        tags=_HTML | _MATHML | _SVG,
        clean_content_tags=_UNSHOWN,
        attributes=_ATTRIBUTES,
        attribute_filter=checked,
        generic_attribute_prefixes={"data-"},  # style sheets select by them
        link_rel=None,
    )

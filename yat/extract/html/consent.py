"""Finds a site's request for consent to cookies, whatever its maker has called it."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from yat.extract.html.tree import attribute

# The managers that most sites buy. Their dialogs are in any language, and run to pages.
MANAGER_NAME = re.compile(
    r"(?:onetrust|ot-sdk|optanon|cybotcookiebot|qc-cmp2?|didomi|usercentrics|truste(?=[-_])|osano-cm|iubenda-cs|cmplz|cky-"
    r"|sp_message|fc-consent|termly-|klaro$|tarteaucitron|borlabs-?cookie|axeptio|cc-window|cmpbox|cmpwrapper).*"
)
_CHOICE = re.compile(
    r"(?:(?:yes|i|ok|alle|tout),? )*(?:accept|agree|allow|reject|decline|deny|got it|ok(?:ay)?\b|understand|manage"
    r"|cookie settings|akzeptieren|zustimmen|ablehnen|refuser|j['’]accepte|aceptar|rechazar|accetta|aceitar)",
    re.IGNORECASE,
)
_SPEAKS_OF_COOKIES = re.compile(
    r"\b(?:we|our|(?:this|diese|ce|este|questo) (?:web ?)?s\w+|wir|nous|utilizamos|usamos|by (?:clicking|continuing))\b"
    r"[^.]{0,120}\b(?:cookies?|your privacy|personal data|your device)\b",
    re.IGNORECASE,
)
_LONGEST_CHOICE, _LONGEST_NOTICE, _ITS_TITLE = 40, 1500, 60  # characters
_DEEPEST = 6  # elements between a notice and its button


def consent_notices(root: LexborNode) -> Iterator[LexborNode]:
    """The site speaks of its own cookies, and offers a choice. A lesson about cookies does at most one of these."""
    for control in root.css("button, a, [role=button], input[type=button], input[type=submit]"):
        label = control.text().strip() or attribute(control, "value")
        if len(label) <= _LONGEST_CHOICE and _CHOICE.match(label) and (notice := _notice_around(control, root)):
            yield notice


def _notice_around(node: LexborNode, root: LexborNode) -> LexborNode | None:
    notice, most = None, _LONGEST_NOTICE
    for _ in range(_DEEPEST):
        if not node.parent or (node := node.parent).mem_id == root.mem_id or node.css_first("h1, main, article"):
            break
        if len(text := " ".join(node.text(separator=" ").split())) > most:
            break
        if _SPEAKS_OF_COOKIES.search(text):
            notice, most = node, most if notice else len(text) + _ITS_TITLE
    return notice

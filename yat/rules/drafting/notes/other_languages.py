"""The few shapes that are surely a definition in languages whose verbs yat does not know."""

from yat.text.patterns import regex

# A sentence would need an article before such a noun.
_ROMANCE = (
    r"[A-ZÀ-Ý]\w+(?:[cs]ión|[ts]ion|[zs]ione|[çs]ão|mi?ento|[^m]ment|dade?|[ti]té|tà|cess?o|cessus|junto|semble|ul[aoe])"
    r"(?: \w{4,})? (?:de[ls]?|du|d[iao]s?|dell\w*|que|qui|che|entre|p[oa]r (?:el|la|le|o|a)\w*|d['’]\w+) .*"
)
# Every word is a noun, a small word, or an adjective between the two. Only a closing clause has a verb.
_SMALL = (
    r"(?i:d(?:e[mnrs]|ie|as)|ein(?:e[mnrs]?)?|vo[mn]|zu[mr]?|i[mn]|a[mn]|aus|auf|mit|bei|durch|für|über|ohne|gegen|und"
    r"|oder|zwischen|nach|unter|entlang)"
)
_NOUN = r"[A-ZÄÖÜ][\w-]++"
_WITH_SMALL = rf"(?:{_SMALL} ){{1,3}}(?:[a-zäöüß]+e[mnrs]? )?{_NOUN}"
_GERMAN = rf"(?:{_WITH_SMALL}|{_NOUN})(?: {_WITH_SMALL}){{0,8}}(?:, (?:{_SMALL} )?d(?:e[mnr]|enen|ie|as) [^,]+)?\."
_FRAGMENT = regex(f"{_ROMANCE}|{_GERMAN}")

# With no spaces to show where a term ends, it may have no character of a pronoun, an adverb or a word such as "reason".
_CHINESE = regex(
    r"((?:(?![这這那它他她我你其此该該们們的了也都就还還不只总總但而或于於可要又才正仍并並即则則便却卻更最既乃算像凡常般往"
    r"先后後面里裡中上下内內外今明昨每各些个個第步因果点點题題案如例以为為在是])[\u4e00-\u9fff]){2,7})"
    r"是(?![我你他她不否因为為])[^。，；？！]{4,60}的(?:一种|一種)?(?:过程|過程|场所|場所|物质|物質|现象|現象|结构|結構|单位|單位"
    r"|器官|细胞器?|細胞器?|分子|反应|反應|能力|方法|总称|總稱|学科|學科|科学|科學|物理量|蛋白质|蛋白質|化合物|制度|理论|理論)。"
)


def is_foreign_fragment(text: str) -> bool:
    """Whether it has no main verb, though it ends in a full stop."""
    return bool(_FRAGMENT.fullmatch(text))


def term_in_chinese(sentence: str) -> str:
    """X, if the sentence is "X是…的Y。" and Y names a kind of thing."""
    found = _CHINESE.fullmatch(sentence)
    return found[1] if found else ""

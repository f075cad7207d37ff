"""Reads text in the Symbol font, which prints µ for m and π for p."""


def in_symbol_font(text: str) -> str:
    """Programs store its characters either as ASCII or in the private range from U+F020."""
    from mammoth.docx.dingbats import dingbats  # only such a document needs it

    codes = (ord(sign) - 0xF000 if "\uf020" <= sign <= "\uf0ff" else ord(sign) for sign in text)
    return "".join(chr(dingbats.get(("Symbol", code), code)) for code in codes)

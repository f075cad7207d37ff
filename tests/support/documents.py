"""Small EPUB, Word, OpenDocument and caption files, written from their markup."""

from zipfile import ZIP_DEFLATED, ZipFile

WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def blocks_of(document):
    return [(block.kind, block.text) for page in document.pages for block in page.blocks]


def outline_of(document):
    return [(section.level, section.title, section.page) for section in document.sections]


def write_zip(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def xhtml(body):
    return (
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f'<head><title/><link rel="stylesheet" href="../book.css"/></head><body>{body}</body></html>'
    )


def nav(kind, links):
    items = "".join(f'<li><a href="text/{href}">{text}</a></li>' for text, href in links.items())
    return f'<nav epub:type="{kind}"><ol>{items}</ol></nav>'


def write_epub(path, chapters, navs="", ncx="", css="", others=None):
    """`chapters` maps a file's name to its body. With `navs` it is an EPUB 3, and with `ncx` an EPUB 2."""
    items = [f'<item id="{name}" href="text/{name}" media-type="application/xhtml+xml"/>' for name in chapters]
    items.append('<item id="css" href="book.css" media-type="text/css"/>')
    members = {f"book/text/{name.replace('%20', ' ')}": xhtml(body) for name, body in chapters.items() if body}
    if navs:
        items.append('<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>')
        members["book/nav.xhtml"] = xhtml(navs)
    if ncx:
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
        members["book/toc.ncx"] = f'<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/">{ncx}</ncx>'
    if "book/map.xml" in (others or {}):
        items.append('<item id="map" href="map.xml" media-type="application/oebps-page-map+xml"/>')
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    members |= {
        "book/book.css": css,
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>',
        "book/book.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
        '<metadata><title xmlns="http://purl.org/dc/elements/1.1/">Bees</title></metadata>'
        f"<manifest>{''.join(items)}</manifest><spine>{spine}</spine></package>",
    }
    return write_zip(path, members | (others or {}))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=""):
    chosen = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{chosen}{content if content.startswith('<') else run(content)}</w:p>"


def style(style_id, name, content=""):
    return f'<w:style w:type="paragraph" w:styleId="{style_id}"><w:name w:val="{name}"/>{content}</w:style>'


def write_docx(path, *body, styles="", footnotes="", numbering=""):
    return write_zip(
        path,
        {
            "word/document.xml": f"<w:document {WORD_NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD_NAMESPACES}>{style('H1', 'heading 1')}{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {WORD_NAMESPACES}>{footnotes}</w:footnotes>",
            "word/numbering.xml": f"<w:numbering {WORD_NAMESPACES}>{numbering}</w:numbering>",
        },
    )


def write_odt(path, body, styles="", shared="", others=None):
    """`styles` are the content's own, and `shared` those that a writer picks by name."""
    names = ("office", "text", "style", "table", "draw", "fo", "svg", "xlink")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    members = {
        "content.xml": f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
        "styles.xml": f"<office:document-styles {spaces}><office:styles>{shared}</office:styles>"
        "</office:document-styles>",
    }
    return write_zip(path, members | (others or {}))


def srt(cues):
    """`cues` maps the second at which a caption starts to its text."""
    times = {start: f"{start // 3600:02}:{start // 60 % 60:02}:{start % 60:02}" for start in cues}
    return "".join(
        f"{number}\n{times[start]},000 --> {times[start]},900\n{text}\n\n"
        for number, (start, text) in enumerate(cues.items(), start=1)
    )

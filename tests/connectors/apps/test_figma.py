from tests.support.services import node
from yat.connectors.base import Item

WHITE = [{"type": "SOLID", "color": {"r": 1, "g": 1, "b": 1, "a": 1}}]


def text(characters, **properties):
    return node("TEXT", "Label", characters=characters, fills=WHITE, **properties)


def test_each_top_level_frame_is_named_with_its_page_and_holds_its_text(figma, look):
    login = node("FRAME", "Login", node("FRAME", "Form", text("Email\u2028Password"), text("Pay", visible=False)))
    flow = node("SECTION", "Flow", node("SECTION", "End", node("FRAME", "Checkout", fills=WHITE)))
    figma.pages = [
        node("CANVAS", "Mobile", login, flow, text("Basket comes next"), node("FRAME", "Old", visible=False)),
        node("CANVAS", "Desktop", node("GROUP", "All", node("COMPONENT", "Home", node("RECTANGLE", "Hero")))),
    ]
    findings = look("figma", "KEY123")
    assert findings.summary == "3 frames, 1 of them empty."
    assert findings.items == (
        Item("Mobile / Login", "Email\nPassword"),
        Item("Mobile / Checkout", is_empty=True),
        Item("Desktop / Home"),
    )
    assert findings.notes == ("Not counted: 1 layer outside any frame.",)


def test_a_frame_is_empty_unless_something_in_it_can_be_seen(figma, look):
    empty = [
        node("GROUP", "Hidden", node("RECTANGLE", "Box"), visible=False),
        node("RECTANGLE", "Clear", opacity=0),
        node("FRAME", "Layout", node("FRAME", "Row"), fills=[{"type": "SOLID", "visible": False}]),
        text("TODO: draw this"),
    ]
    frames = [node("FRAME", "Screen", layer) for layer in [*empty, node("FRAME", "Card", strokes=WHITE)]]
    figma.pages = [node("CANVAS", "Page", *frames, node("FRAME", "Sketch", fills=[{"type": "IMAGE"}]))]
    assert [item.is_empty for item in look("figma", "KEY123").items] == [True] * 4 + [False] * 2


def test_a_file_is_named_by_any_of_its_addresses_and_costs_one_request(figma, look):
    targets = [
        "https://www.figma.com/design/KEY123/Shop?node-id=0-1&t=x",
        " figma.com/file/KEY123 ",
        "https://www.figma.com/design/MAIN/branch/KEY123/Shop",
    ]
    assert [look("figma", target).summary for target in targets] == ["0 frames."] * 3
    assert len(figma.requests) == 3

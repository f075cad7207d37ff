"""A lesson with a model, which is a script."""

import json

from PIL import Image
from playwright.sync_api import expect

from tests.support.model_server import says, uses

HOSTILE = '<img src="/a.png" onerror="window.ran=1"> ![b](/b.png) [c](javascript:1)'


def test_a_reply_has_mathematics_code_citations_questions_and_diagrams_and_runs_nothing(reader, model, open_tab):
    chart = {
        "data": {"values": [{"hive": "<script>", "frames": 8}, {"hive": "new", "frames": 3}]},
        "mark": "bar",
        "encoding": {"x": {"field": "hive", "type": "nominal"}, "y": {"field": "frames", "type": "quantitative"}},
    }
    model.script = [
        says(
            "Take $a<b_1$ and\n\n$$\\frac{x}{y}$$\n\n```python\nv = [a -> b]\n```\n\n"
            f"{HOSTILE} and $\\href{{javascript:1}}{{x}}$.\n\nSee notes:s4."
        ),
        uses("ask_user", question="Which hive?", options=["Old", "<b>New</b>"]),
        says("What lives in it?"),
        uses("save_diagram", format="graphviz", title="A life", spec='digraph { queen -> egg [label="<i>lays"] }'),
        uses("save_diagram", format="vega-lite", title="Frames", spec=json.dumps(chart)),
        says("Follow the arrow."),
    ]
    tab = open_tab()
    tab.begin()
    tab.say(f"why {HOSTILE}?")
    expect(tab.latest.locator("math")).to_have_count(3)
    expect(tab.latest.locator("math[display=block] mfrac")).to_have_count(1)
    tab.sees("v = [a -> b]", tab.latest.locator("pre"))
    tab.sees(HOSTILE, tab.latest.locator(".said"))
    tab.sees(HOSTILE, tab.latest.locator(".reply"))
    assert tab.latest.locator("img, [href^=javascript]").count() == 0 and tab.page.evaluate("window.ran") is None
    tab.link("Foraging", tab.latest).click()
    tab.sees("figure of eight", tab.book)
    tab.say("why, then?")
    tab.press("<b>New</b>")
    tab.sees("What lives in it?", tab.latest)
    assert model.turns[-1]["messages"][-1]["content"][0]["content"] == "<b>New</b>"
    tab.say("/visualize a bee's life")
    expect(tab.latest.get_by_role("img", name="A life")).to_contain_text("<i>lays")
    expect(tab.latest.get_by_role("img", name="Frames")).not_to_have_js_property("naturalWidth", 0)


def test_a_reply_streams_across_a_reload_and_stop_ends_it_and_keeps_what_was_typed_meanwhile(reader, model, open_tab):
    reader.write("home/config.toml", "check_replies = false")  # or, with a key open, it would come whole
    model.script = [says("Think of the hive. Who lives there? And wh", ending="hang")]
    tab = open_tab()
    tab.begin()
    tab.box.fill("why is that?")
    tab.box.press("Enter")
    tab.sees("Think of the hive.", tab.latest)
    expect(tab.box).to_have_value("")
    tab.box.fill("drone")
    tab.box.press("Enter")
    tab.page.reload()
    tab.sees("Think of the hive.", tab.latest)
    tab.press("Stop")
    assert model.was_hung_up_on.wait(30) and reader.verdicts() == []
    expect(tab.box).to_have_value("drone")
    tab.press("Send")
    assert reader.verdicts() == ["correct"]


def test_a_photo_goes_to_the_model_with_its_message_unless_it_is_removed(reader, model, open_tab):
    Image.new("RGB", (300, 200), "white").save(photo := reader.folder / "working.png")
    tab = open_tab()
    tab.begin()
    attach = tab.main.get_by_label("Attach a photo")
    attach.set_input_files(photo)
    tab.press("Remove")
    expect(tab.button("Send")).to_be_disabled()
    attach.set_input_files(photo)
    tab.sees("working.png")
    tab.say("is this right")
    tab.sees("What makes you say so?", tab.latest)
    tab.lacks("Attached")
    assert [block["type"] for block in model.turns[0]["messages"][0]["content"]] == ["text", "image", "text"]
    assert reader.verdicts() == []

"""/good and /bad."""


def test_a_rating_cites_the_models_last_reply_and_calls_no_judge(reader, model):
    reader.chat("wasp", "/bad  too vague ", "/good", "why?")
    first = next(record["id"] for record in reader.records("tutor_said") if record["data"]["model"])
    ratings = reader.records("reply_rated")
    assert [r["data"] for r in ratings] == [{"rating": "bad", "reason": "too vague"}, {"rating": "good", "reason": ""}]
    assert [(r["actor"], r["cites"]) for r in ratings] == [("learner", [first])] * 2
    assert model.judge_requests == []


def test_with_no_model_the_engines_words_are_rated(reader):
    reader.chat("wasp", "/bad")
    assert reader.records("reply_rated")[0]["cites"] == [reader.records("tutor_said")[-1]["id"]]

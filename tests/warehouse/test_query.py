import pytest

from yat.warehouse.connection import Warehouse


def test_sql_gives_row_objects_in_plain_json(reader):
    query = "SELECT day, cites, 1.5 AS part, 'nan'::DOUBLE AS odd, env, env, now() IS NULL AS late FROM records"
    assert reader.ok("sql", query, "--json").json == [
        {"day": "2027-03-01", "cites": [], "part": 1.5, "odd": None, "env": "bees", "env_1": "bees", "late": False}
    ]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM records",
        "COPY records TO '{leak}'",
        "SELECT 1; DROP TABLE pages",
        "FROM read_text('{notes}')",
        "SELEC",
    ],
)
def test_sql_can_only_read_the_warehouse(reader, query):
    outcome = reader.run(
        "sql", query.format(leak=reader.folder / "leak.csv", notes=reader.folder / "notes.md"), "--json"
    )
    assert (outcome.code, outcome.out) == (1, "")
    assert not (reader.folder / "leak.csv").exists()
    assert reader.sql("SELECT count(*) FROM records") == [(1,)]


def test_the_limits_on_a_learners_sql_do_not_pass_to_the_next_reader(reader):
    assert reader.sql("SELECT current_setting('enable_external_access')") == [(False,)]
    with Warehouse(reader.home.warehouse).need() as connection:
        assert connection.execute("SELECT current_setting('enable_external_access')").fetchall() == [(True,)]


def test_lookup_ranks_pages_and_skips_contents_and_index(learner, textbook):
    learner.ok("add", textbook)
    (hit,) = learner.ok("lookup", "What is propolis?", "--json").json
    assert (hit["location"], hit["page_label"], hit["section"]) == ("hive:p5", "2", "Castes")
    assert "propolis" in hit["snippet"] and hit["score"] > 0
    assert learner.lookup("drones in a colony")[0] == "hive:p4"


def test_a_rare_word_outweighs_a_common_one(learner):
    learner.add_notes("bee bee bee\fbee wax\fbee bee\fbee", "pages.txt")
    assert learner.lookup("bee wax") == ["pages:p2", "pages:p1", "pages:p3", "pages:p4"]


def test_lookup_answers_a_query_per_line_and_treats_each_as_text(reader):
    lines = reader.ok("lookup", "-", "--json", stdin="swarm\n\nzebra\n'; DROP TABLE pages; --\n").out.splitlines()
    assert "notes:s5" in lines[0]
    assert lines[1:] == ["[]"] * 3


def test_lookup_stays_inside_its_env(reader):
    reader.ok("env", "new", "other")
    assert reader.ok("lookup", "drone", "--env", "other", "--json").json == []


def test_quote_exits_1_unless_the_phrase_is_at_that_location(reader):
    assert reader.ok("quote", "notes:s3", "has NO sting", "--json").json == {"found": True, "text": "It has no sting."}
    missing = reader.run("quote", "notes:s4", "has no sting", "--json")
    assert (missing.code, missing.json["found"]) == (1, False)
    assert "runs from notes:s1 to notes:s6" in reader.run("quote", "notes:s99", "sting").err


def test_a_page_is_shown_with_its_tables(learner, textbook):
    learner.ok("add", textbook)
    assert learner.ok("page", "hive:p6", "--json").json["tables"] == [
        [["Flower", "Colour"], ["Heather", "Dark amber"], ["Clover", "Pale"]]
    ]
    assert "| Heather | Dark amber |" in learner.chat("/page 3")[1].of("passage")

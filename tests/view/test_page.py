import json

import pytest
from playwright.sync_api import expect
from samples import NEWS, timeml

import tlinker

TEXT = "We [ate] on {Monday|2020-05-04}. They [slept], [woke] and [sang]. It will [rain]. Nobody [minds]."
LINKS = "ei1 IS_INCLUDED t1, ei2 BEFORE ei1, ei3 AFTER ei1, ei3 BEFORE t0, ei4 BEFORE t0, ei5 AFTER t0"
STORY = {"story.tml": timeml(TEXT, LINKS)}
MARKUP = "</script><img src=x onerror=alert(1)>$data<!--"


def row(page, words):
    return page.locator("#timeline .row").filter(has=page.locator("b", has_text=words))


def links(page):
    return page.locator("#links summary > :first-child")


def test_the_timeline_says_what_came_first_and_draws_only_known_orders_apart(viewed):
    page = viewed(STORY)
    expect(page.locator("#first")).to_have_text(
        "First in the known order: They slept. But 2 other events may have begun earlier."
    )
    expect(page.locator(".row:has(.sure) b")).to_have_text(["slept", "ate", "woke", "rain"])
    expect(page.locator(".unplaced button")).to_have_text(["minds"])
    slept, woke, rain = (row(page, words).locator(".certain").bounding_box() for words in ("slept", "woke", "rain"))
    sang, now = row(page, "sang").locator(".possible").bounding_box(), page.locator(".bands .DCT").bounding_box()
    assert sang["x"] < slept["x"] < slept["x"] + slept["width"] < woke["x"] < sang["x"] + sang["width"] < rain["x"]
    assert woke["x"] < now["x"] < rain["x"]
    assert row(page, "sang").locator(".certain").count() == 0


def test_a_tie_has_no_first_and_foreign_labels_are_named(viewed):
    page = viewed({"a.tml": timeml(TEXT, "ei1 BEFORE t0, ei2 BEFORE t0, ei3 OVERLAP ei4")})
    expect(page.locator("#first")).to_have_text("The links do not say what came first.")
    expect(page.locator(".sure")).to_have_count(0)
    expect(page.locator("#notices")).to_contain_text("OVERLAP (1). Give their set with --labels.")


def test_selecting_an_event_shows_it_in_text_and_timeline_with_its_links(viewed):
    page = viewed(STORY)
    page.locator("#text").get_by_text("woke").click()
    expect(row(page, "woke")).to_have_attribute("aria-pressed", "true")
    expect(links(page)).to_have_text(["woke AFTER ate", "woke BEFORE document date"])
    for words, standing in (("slept", "← earlier"), ("rain", "later →"), ("sang", "unordered")):
        expect(row(page, words).locator(".standing")).to_have_text(standing)
    row(page, "rain").click()
    expect(page.locator("#text [aria-pressed=true]")).to_have_text("rain")


def test_the_keyboard_does_it_all(viewed):
    page = viewed(STORY)
    page.keyboard.press("Tab")
    expect(page.locator("#timeline .row").first).to_be_focused()
    for key in ("Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(links(page)).to_have_text(["slept BEFORE ate"])
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#text [aria-pressed=true]")).to_have_text(["ate", "slept"])
    page.keyboard.press("Escape")
    expect(links(page)).to_have_count(6)


def test_a_phone_in_the_dark_needs_no_sideways_scrolling(viewed):
    page = viewed(
        STORY | {"b.tml": STORY["story.tml"]}, STORY, viewport={"width": 360, "height": 700}, color_scheme="dark"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 29)")
    expect(page.locator("#documents tbody td:last-child")).to_have_text(["no gold", "100.0"])


def test_a_contradiction_is_drawn_as_its_cycle_and_orders_nothing(viewed):
    page = viewed({"a.tml": timeml(TEXT, "ei1 BEFORE ei2, ei2 BEFORE ei3, ei1 AFTER ei3, ei4 ENDS ei5, ei4 AFTER ei5")})
    expect(page.locator("#cycles figcaption").last).to_have_text(
        '"ate" before "slept" before "woke" before "ate" (l1, l2, l3)'
    )
    expect(page.locator("#cycles .arrow")).to_have_count(5)
    expect(page.locator("#timeline .row")).to_have_count(0)


def test_gold_gives_verdicts_a_confusion_table_that_filters_and_documents_that_sort(viewed):
    gold = timeml(TEXT, "ei1 BEFORE ei2, ei2 BEFORE ei3, ei4 AFTER ei3, ei5 BEFORE ei6")
    system = timeml(TEXT.replace("[minds]", "minds"), "ei2 AFTER ei1, ei1 BEFORE ei3, ei3 AFTER ei4, ei2 BEFORE ei3")
    page = viewed({"a.tml": gold, "b.tml": system}, {"a.tml": gold, "b.tml": gold})
    page.get_by_role("button", name="F1").click()
    expect(page.locator("#documents tbody th")).to_have_text(["b.tml", "a.tml"])
    page.get_by_role("button", name="gold BEFORE, system AFTER: 1").click()
    expect(page.locator("#documents tbody th")).to_have_text(["b.tml"])
    expect(links(page)).to_have_text(["woke AFTER sang gold: BEFORE"])
    page.keyboard.press("Escape")
    expect(page.locator("#links .verdict")).to_have_text(
        ["✓ right", "⇒ right by inference", "✗ wrong", "✓ right", "○ missed"]
    )
    page.locator("#only-missed").click()
    expect(links(page)).to_have_text(["rain BEFORE minds"])
    expect(page.locator("#text .only-in-gold")).to_have_text("minds")


def test_markup_in_a_text_an_id_a_label_or_a_name_stays_text(viewed):
    entities = [
        {"id": MARKUP, "kind": "event", "begin": 2, "end": 2 + len(MARKUP)},
        {"id": "t", "kind": "time", "begin": 0, "end": 1, "value": MARKUP},
    ]
    given = [{"id": MARKUP, "source": MARKUP, "target": "t", "label": label} for label in ("BEFORE", "<B>")]
    files = {
        "<b>&amp;.jsonl": json.dumps({"id": MARKUP, "text": f"😀 {MARKUP}.", "entities": entities, "links": given})
    }
    page = viewed(files | STORY, files)
    expect(page.locator("#name")).to_contain_text("<b>&amp;.jsonl")
    expect(page.locator("#text")).to_have_text(f"😀 {MARKUP}.")
    expect(page.locator("#text .event")).to_have_text(MARKUP)
    expect(page.locator("#links details").first).to_contain_text(f"{MARKUP}, from {MARKUP} to t.")
    assert page.locator("img").count() == 0


def test_xmi_shows_confidence_and_what_each_annotator_thought(accurate, cli, opened, tmp_path):
    result = accurate.annotate(NEWS / "ferry.tml")
    result.write(tmp_path / "a.xmi")
    assert cli("view", tmp_path / "a.xmi", "--out", tmp_path / "a.html")[0] == 0
    first, link = opened(tmp_path / "a.html").locator("#links details").first, result.links[0]
    first.locator("summary").click()
    expect(first.get_by_title("confidence")).to_have_text(f"{link.confidence:.0%}")
    for annotator in ("liblinear", "hyperbolic"):
        expect(first.get_by_text(f"{annotator}: {link.label}")).to_be_visible()


def test_a_notebook_gets_the_same_page_with_the_disk(opened, tmp_path):
    text = "Thieves [stole] a car. Police [arrested] them. A judge will [sentence] them."
    result = tlinker.load("poincare").annotate_string(timeml(text, "ei1 NONE ei2, ei2 NONE ei3"))
    (tmp_path / "cell.html").write_text(f'<meta charset="utf-8">{result._repr_html_()}', encoding="utf-8")
    frame = opened(tmp_path / "cell.html").frame_locator("iframe")
    tuples = frame.locator("#disk li")
    expect(tuples).to_have_count(3)
    order = [text.split(", ")[1] for text in tuples.all_text_contents()]
    for link in result.links:
        assert (order.index(link.source.text) < order.index(link.target.text)) == (link.label == "BEFORE")
    frame.get_by_role("button", name="(Police, arrested, them)").click()
    expect(frame.locator("#text [aria-pressed=true]")).to_have_text("arrested")


@pytest.mark.parametrize("corpus", ["corpora/tempeval3/TBAQ-cleaned/AQUAINT", "dialects"])
def test_real_documents_can_all_be_drawn(cli, data, opened, tmp_path, corpus):
    cli("view", data / corpus, "--out", tmp_path / "a.html")
    page = opened(tmp_path / "a.html")
    assert (
        page.evaluate(
            "corpus.documents.map((doc) => (actions.show(doc), doc.entities.length && actions.choose(0))).length"
        )
        > 5
    )

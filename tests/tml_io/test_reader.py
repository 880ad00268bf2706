from pathlib import Path

import pytest
from samples import document, timeml

from tlinker import TlinkerError, Type, select
from tlinker.tml_io.cas import to_cas
from tlinker.tml_io.folders import find_documents, output_name
from tlinker.tml_io.reader import parse, parse_string

STORY = timeml("It [rained] and then [hailed].", "ei1 BEFORE ei2")


def refusal(content):
    with pytest.raises(TlinkerError) as caught:
        parse(content if isinstance(content, bytes) else content.encode(), Path("story.tml"))
    return str(caught.value)


def test_offsets_count_code_points_of_the_text_alone():
    marked = timeml("😀 R&amp;D <!-- note -->@ [began] {today|2020-05-06}")
    read = parse_string(marked.replace("@", "<![CDATA[<b>]]>"))
    assert read.text == "😀 R&D <b> began today"
    assert [read.text[m.begin : m.end] for m in (read.events["e1"], read.times["t1"])] == ["began", "today"]
    assert read.document_time.attributes["value"] == "2020-05-06"


def test_instances_resolve_through_makeinstance_not_by_number():
    crossed = STORY.replace('eiid="ei1" eventID="e1"', 'eiid="ei1" eventID="e2"').replace(
        'eiid="ei2" eventID="e2"', 'eiid="ei2" eventID="e1"'
    )
    (link,) = select(to_cas(parse_string(crossed)), Type.LINK)
    assert (link.source.get_covered_text(), link.target.get_covered_text()) == ("hailed", "rained")


def test_the_cas_holds_signals_but_no_label():
    signalled = STORY.replace("then", '<SIGNAL sid="s1">then</SIGNAL>').replace("<TLINK", '<TLINK signalID="s1"')
    (link,) = select(to_cas(parse_string(signalled)), Type.LINK)
    assert link.signal.get_covered_text() == "then"
    assert link.relationType is None


def test_a_link_to_an_unknown_id_is_named_and_stays_out_of_the_cas():
    read = document("It [rained].", "ei1 BEFORE ei9, ei1 BEFORE t0")
    assert read.warnings == ["<string>:5: <TLINK> names ei9, which no <MAKEINSTANCE> or <TIMEX3> defines."]
    assert [link.position for link in select(to_cas(read), Type.LINK)] == [1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "story.tml: the file is empty"),
        ("a\tb\tc", "story.tml:1: not well-formed XML"),
        (STORY.replace("</EVENT>", "", 1), "story.tml:3: not well-formed XML"),
        (STORY.replace("It", "R&D"), "story.tml:3: not well-formed XML"),
        ("<html/>", "story.tml:1: the root element is <html>"),
        ("<TimeML/>", "story.tml:1: found 0 <TEXT>"),
        (STORY.replace('eid="e2"', 'eid="e1"'), "story.tml:3: the id e1 is used twice"),
        (STORY.replace('eiid="ei2"', 'eiid="ei1"'), "story.tml:5: the id ei1 is used twice"),
        (STORY.replace("MAKEINSTANCE", "OTHER"), "story.tml:6: links name event instances, but there is no"),
        (STORY.replace(' eid="e2"', ""), "story.tml:3: <EVENT> has no eid"),
        (STORY.replace("eventInstanceID", "from"), "story.tml:6: <TLINK> has neither"),
        (STORY.replace("It", "Café").encode("latin-1"), "story.tml:3: the bytes here are not utf-8"),
        ('<?xml version="1.0" encoding="martian"?>' + STORY, "story.tml:1: unknown encoding"),
        ('<!DOCTYPE TimeML SYSTEM "x.dtd">' + STORY.replace("It", "&nbsp;"), "story.tml:3: Entity 'nbsp' not defined"),
    ],
)
def test_bad_input_is_refused_with_line_and_cause(content, message):
    assert refusal(content).startswith(message)


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("classified")
    for declaration in (f'SYSTEM "{secret.as_uri()}"', '"aaaa"'):
        message = refusal(f"<!DOCTYPE TimeML [<!ENTITY x {declaration}>]>" + STORY.replace("It", "&x;"))
        assert "declares the XML entity 'x'" in message


def test_an_external_dtd_is_not_read(tmp_path):
    dtd = tmp_path / "timeml.dtd"
    dtd.write_text("this would not parse")
    assert len(parse_string(f'<!DOCTYPE TimeML SYSTEM "{dtd.as_uri()}">{STORY}').links) == 1


def test_folders_are_searched_in_depth_without_hidden_files_or_loops(tmp_path):
    for name in ("b.TML", "deep/a.tml.TE3input", "deep/._a.tml", ".git/c.tml", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    assert [output_name(name).as_posix() for name in find_documents(tmp_path)] == ["b.TML", "deep/a.tml"]

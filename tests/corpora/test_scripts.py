import pytest
from samples import NEWS

from tlinker import TlinkerError
from tlinker.corpora.scripts import read_scripts, scripts_as_xml

SCRIPTS = """<scripts>
  <script docID="a &lt; b" relationType="AFTER">
    <item lemma="Pay" ner="O"><ptcp sentence="She paid &amp; left."/><ptcp lemma="bill" ner="MONEY"/></item>
    <!-- a note -->
    <item lemma="eat"/>
    <item lemma="order"/>
  </script>
</scripts>"""


def test_a_script_gives_every_ordered_pair_and_is_written_back_whole(tmp_path):
    (tmp_path / "in.xml").write_text(SCRIPTS)
    (script,) = read_scripts(tmp_path / "in.xml")
    order, eat, pay = ("order", ()), ("eat", ()), ("pay", ("bill",))
    assert list(script.pairs()) == [(order, eat), (order, pay), (eat, pay)]
    (tmp_path / "out.xml").write_bytes(scripts_as_xml([script]))
    assert read_scripts(tmp_path / "out.xml") == [script]
    assert b'ner="MONEY"' in (tmp_path / "out.xml").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("AFTER", "INCLUDES", ":2: the relationType 'INCLUDES' gives no order"),
        ('lemma="eat"', "", ":5: <item> has no lemma"),
        ('<item lemma="eat"', "<event", ":5: <script> holds <event>"),
        ("scripts>", "TimeML>", ":1: the root element is <TimeML>"),
    ],
)
def test_a_wrong_script_is_named_by_line(tmp_path, old, new, message):
    (tmp_path / "in.xml").write_text(SCRIPTS.replace(old, new))
    with pytest.raises(TlinkerError, match=f"in.xml{message}"):
        read_scripts(tmp_path / "in.xml")


def test_timeml_becomes_scripts(cli, tmp_path):
    assert cli("scripts", NEWS / "ferry.tml", "--out", tmp_path / "ferry.xml")[0] == 0
    scripts = read_scripts(tmp_path / "ferry.xml")
    ((earlier, later),) = scripts[0].pairs()
    assert (len(scripts), earlier.predicate, later.predicate) == (6, "fail", "rescue")
    assert "engine" in earlier.arguments
    assert b"ner=" not in (tmp_path / "ferry.xml").read_bytes()

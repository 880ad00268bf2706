import doctest

from samples import ROOT


def test_the_readme_s_python_prints_what_it_shows(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(ROOT / "README.md"), module_relative=False)
    assert attempted > failed == 0

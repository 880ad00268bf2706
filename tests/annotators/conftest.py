import pytest
from samples import cas_of

from tlinker.annotators.stanza import StanzaAnnotator, StanzaSettings


@pytest.fixture(scope="session")
def parsed():
    stanza = StanzaAnnotator(StanzaSettings())
    stanza.start()

    def parse(text, links=""):
        cas = cas_of(text, links)
        stanza.process([cas])
        return cas

    return parse

import pytest
from samples import cas_of

from tlinker.annotators.stanza import parse


@pytest.fixture(scope="session")
def parsed():
    return lambda text, links="": parse(cas_of(text, links))

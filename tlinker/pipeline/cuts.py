"""Cut gold documents to one of the named link sets, for scoring."""

from tlinker.annotators.link_sets import LinkSet, selected_positions
from tlinker.annotators.stanza import parse
from tlinker.eval.files import Cut
from tlinker.tml_io.cas import to_cas
from tlinker.tml_io.document import Document


def cut_to(links: LinkSet) -> Cut | None:
    """None for all links, where the system's links between other entities must count too."""

    def positions(gold: Document) -> set[int]:
        cas = to_cas(gold)
        return selected_positions(parse(cas) if links == "subordinate" else cas, gold, links)

    return None if links == "all" else Cut(links, positions)

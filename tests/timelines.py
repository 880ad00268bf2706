"""Whether links fit a timeline, decided without any of tlinker's code."""

import xml.etree.ElementTree as ET

# (an end of the source or target, the least gap, another end): the second lies at least that much after the first.
_RULES = {
    "BEFORE": [("s+", 1, "t-")],
    "IBEFORE": [("s+", 0, "t-"), ("t-", 0, "s+")],
    "INCLUDES": [("s-", 1, "t-"), ("t+", 1, "s+")],
    "BEGINS": [("s-", 0, "t-"), ("t-", 0, "s-"), ("s+", 1, "t+")],
    "ENDS": [("s+", 0, "t+"), ("t+", 0, "s+"), ("t-", 1, "s-")],
    "SIMULTANEOUS": [("s-", 0, "t-"), ("t-", 0, "s-"), ("s+", 0, "t+"), ("t+", 0, "s+")],
}
_TURNED = {"AFTER": "BEFORE", "IAFTER": "IBEFORE", "IS_INCLUDED": "INCLUDES", "BEGUN_BY": "BEGINS", "ENDED_BY": "ENDS"}
_SAME = ("IDENTITY", "DURING", "DURING_INV")


def fits_a_timeline(links):
    """Push points later until every rule holds. If they never come to rest, there is a contradiction."""
    gaps = set()
    for source, label, target in links:
        ends = {"s": target, "t": source} if label in _TURNED else {"s": source, "t": target}
        for early, gap, late in _RULES.get("SIMULTANEOUS" if label in _SAME else _TURNED.get(label, label), []):
            gaps.add(((ends[early[0]], early[1]), gap, (ends[late[0]], late[1])))
        gaps |= {((end, "-"), 1, (end, "+")) for end in (source, target)}
    times = {point: 0 for early, _, late in gaps for point in (early, late)}
    for _ in range(len(times) + 1):
        broken = [(early, gap, late) for early, gap, late in gaps if times[late] < times[early] + gap]
        if not broken:
            return True
        for early, gap, late in broken:
            times[late] = max(times[late], times[early] + gap)
    return False


def links_in(timeml):
    return [
        (
            tag.get("eventInstanceID") or tag.get("timeID"),
            tag.get("relType"),
            tag.get("relatedToEventInstance") or tag.get("relatedToTime"),
        )
        for tag in ET.fromstring(timeml).iter("TLINK")
    ]

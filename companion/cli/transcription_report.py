"""The summary of a transcribed match, for a person."""

from collections.abc import Iterator
from typing import Any

from companion.cli.terminal.display import clock_time

HEADINGS = {
    "throw_rejected": "Void throws",
    "illegal_play": "Illegal plays",
    "warning": "Warnings",
    "lost": "Lost track",
}


def in_words(summary: dict[str, Any]) -> Iterator[str]:
    if games := summary["games"]:
        score = ", ".join(f"{name} {points}" for name, points in zip(summary["players"], summary["score"], strict=True))
        state = "money session" if not summary["length"] else "finished" if summary["finished"] else "unfinished"
        inferred = f" ({summary['inferred']} inferred)" if summary["inferred"] else ""
        yield f"{score}; {state}, {games} game{'s' * (games != 1)}, {summary['plays']} plays{inferred}."
    else:
        yield "No game was seen."
    for kind, heading in HEADINGS.items():
        if calls := [call for call in summary["calls"] if call["type"] == kind]:
            yield f"{heading}:"
            yield from (f"{clock_time(call['t']):>9}  {call['text']}" for call in calls)
    if summary["gaps"]:
        yield "Gaps:"
        yield from (
            f"{clock_time(gap['from']):>9} to {clock_time(gap['to'])}  {gap['text']}" for gap in summary["gaps"]
        )
    if summary["questions"]:
        yield "Questions to review, each with the answer that was taken:"
        yield from (f"{clock_time(each['t']):>9}  {each['text']}  [{each['taken']}]" for each in summary["questions"])
    if (same := summary["same_as_at_the_table"]) is not None:
        yield f"The replay {'gave the same events as' if same else 'DIFFERS from what was said at'} the table."
    if summary["output"]:
        yield f"Wrote {summary['output']}"
    if id := summary["match"]:
        yield f"It is match {id} in the journal. Review it on the page, or with: companion matches show {id}"

"""`companion transcribe`: referee a recording."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli import options as o


def register(app: typer.Typer) -> None:
    app.command()(transcribe)


def transcribe(
    video: Annotated[Path, typer.Argument(help="A video of a match, or a clip saved at a table.", readable=False)],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The match file: .mat or .sgf.")] = None,
    events: Annotated[Path | None, typer.Option(help="A file for the events, one JSON object a line.")] = None,
    corners: o.CornerList = None,
    profile: o.Profile = None,
    names: o.Names = None,
    length: o.Length = None,
    score: o.Score = None,
    event: o.Event = None,
    opening: o.Opening = None,
    auto_doubles: o.AutoDoubles = None,
    cube: o.Cube = None,
    crawford: o.Crawford = None,
    jacoby: o.Jacoby = None,
    beavers: o.Beavers = None,
    on_checker: o.OnChecker = None,
    landing: o.Landing = None,
    no_journal: Annotated[bool, typer.Option("--no-journal", help="Do not keep the match for review.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as a JSON object.")] = False,
) -> None:
    """Referee a recording and write its match file.

    Without --length it is taken for a money session. Exits with 1 if an illegal play was called, with 2 if the video
    breaks off, and with 130 if interrupted; the match so far is written all the same.
    """
    given = dict(locals())
    from companion.cli.transcription import Transcription
    from companion.record.settings import Settings

    job = Transcription(video, output, events, keep=not no_journal)
    job.run(o.corners_of(corners), profile, o.match_settings(Settings(), given))
    job.report(as_json)
    raise typer.Exit(job.status())

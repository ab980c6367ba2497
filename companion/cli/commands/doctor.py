"""`companion doctor`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    buttons: Annotated[bool, typer.Option("--buttons", help="Also wait for each button to be pressed.")] = False,
    settings: Annotated[Path | None, typer.Option(metavar="FILE", help="The rig's settings file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object for each finding.")] = False,
) -> None:
    """Try each attached part, and say what to do about a fault."""
    from companion.devices.rig import load_rig
    from companion.setup.doctor import examine

    faults = 0
    for finding in examine(load_rig(settings), buttons, lambda text: print(text, file=sys.stderr, flush=True)):
        faults += finding.verdict == "fault"
        verdict = "FAULT" if finding.verdict == "fault" else finding.verdict
        print(json.dumps(asdict(finding)) if as_json else f"{verdict:6}{finding.part:9}{finding.text}", flush=True)
    raise typer.Exit(1 if faults else 0)

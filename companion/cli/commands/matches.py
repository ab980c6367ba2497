"""`companion matches`, `export` and `import`: the journal from the command line."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli import options as o
from companion.cli.complaints import complain
from companion.errors import BadInput

if TYPE_CHECKING:
    from companion.record.journal import Journal, Listing

Ids = Annotated[list[int], typer.Argument(metavar="MATCH", help="Numbers as `companion matches` lists them.")]


class Format(StrEnum):
    mat = "mat"
    sgf = "sgf"


def register(app: typer.Typer) -> None:
    matches = typer.Typer(rich_markup_mode=None)
    matches.callback(invoke_without_command=True)(listed)
    matches.command("list", help="List the matches, newest first.")(listed)
    matches.command()(show)
    matches.command()(delete)
    app.add_typer(matches, name="matches")
    app.command()(export)
    app.command("import")(import_files)


def listed(context: typer.Context, as_json: o.Json = False) -> None:
    """List, show and delete the matches in the journal."""
    if context.invoked_subcommand:
        return
    from companion.record.journal import Journal

    with Journal() as journal:
        listings = journal.matches()
    for listing in listings:
        print(json.dumps(_facts(listing)) if as_json else _line(listing))
    if not listings:
        print(f"The journal in {journal.folder} has no matches yet.", file=sys.stderr)


def show(id: Annotated[int, typer.Argument(metavar="MATCH")], as_json: o.Json = False) -> None:
    """Show a match turn by turn, or with --json event by event."""
    from companion.cli.terminal.turns import turn_lines
    from companion.printable import printable
    from companion.record.journal import Journal
    from companion.record.match import Record
    from companion.views.roles import Audience, Role
    from companion.views.words import contract_json, describe, option_label

    with Journal() as journal:
        listing, events, exported = journal.listing(id), journal.events(id), journal.exported(id)
    record = Record()
    for event in events:
        number = record.add(event)
        if as_json:
            print(json.dumps(contract_json(event, record.match) | {"match": id, "number": number}))
    if as_json:
        return
    print(_line(listing))
    for number, game in enumerate(record.match.games, 1):
        print(f"\nGame {number}, at {game.score[0]}-{game.score[1]}")
        print("\n".join(turn_lines(game, Audience(record.match, Role.director))))
    for _, question in record.match.questions:
        likeliest = option_label(question.options[0], listing.players)
        print(printable(f"Unanswered, about #{question.about}: {describe(question, record.match)} [{likeliest}]"))
    if exported:
        print(f"\n{exported}")


def delete(ids: Ids, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False) -> None:
    """Delete matches, with their pictures and their .mat files in the data folder."""
    from companion.record.journal import Journal

    with Journal() as journal:
        listings = [journal.listing(id) for id in dict.fromkeys(ids)]
        if not yes:
            if not sys.stdin.isatty():
                raise BadInput("deleting cannot be undone: add --yes")
            print("\n".join(map(_line, listings)))
            if not typer.confirm("Delete for good?"):
                return
        journal.check()
        for listing in listings:
            journal.delete(listing.id)
            print(f"Deleted match {listing.id}.")


def export(
    ids: Annotated[list[int] | None, typer.Argument(metavar="MATCH", help="By default the newest.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every match in the journal.")] = False,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder; for one match also a file, or - to print it.")
    ] = Path(),
    form: Annotated[Format, typer.Option("--format", help="Unless a file's name says otherwise.")] = Format.mat,
) -> None:
    """Write matches from the journal as .mat or SGF files."""
    from companion.record.files import write_mat, write_match, write_sgf
    from companion.record.journal import Journal, explained

    journal, status = _whole_or_rescued() if everything and not ids else (Journal(), 0)
    with journal:
        listings = [journal.listing(id) for id in ids] if ids else journal.matches()[: None if everything else 1]
        if not listings:
            raise BadInput("the journal has no matches yet")
        single = not output.is_dir() and (str(output) == "-" or output.suffix.lower() in (".mat", ".txt", ".sgf"))
        if single and len(listings) > 1:
            raise BadInput(f"{len(listings)} matches need a folder, not {output}")
        if str(output) == "-":
            sys.stdout.buffer.write((write_sgf if form == "sgf" else write_mat)(journal.sheet(listings[0].id)).encode())
            raise typer.Exit(status)
        if not single:
            with explained(output):
                output.mkdir(parents=True, exist_ok=True)
        for listing in listings:
            path = output if single else output / listing.file_name(f".{form}")
            try:
                write_match(journal.sheet(listing.id), path)
                print(path)
            except BadInput as error:  # one damaged match does not keep the others in
                status = complain(error)
    raise typer.Exit(status)


def _whole_or_rescued() -> tuple["Journal", int]:
    """With the exit status so far."""
    from companion.record.journal import Journal, JournalDamaged
    from companion.record.journal.rescue import RescuedJournal

    try:
        with Journal() as journal:
            journal.check_events()
        return Journal(), 0
    except JournalDamaged as error:
        rescued = RescuedJournal()
        own_files = f"the match files in {rescued.folder / 'matches'}"
        if not rescued.matches():
            raise BadInput(f"{error.what}, and no match can be read from it: see {own_files}") from None
        for id, why in rescued.short.items():
            complain(f"match {id} is damaged: {why}")
        return rescued, complain(f"{error.what}. What can be read is saved, and {own_files} may have more")


def import_files(
    files: Annotated[list[Path], typer.Argument(help="Match files, .mat or SGF.", readable=False)],
    as_json: o.Json = False,
    encoding: o.Encoding = None,
) -> None:
    """Add match files to the journal, to review or analyse them on the page."""
    from companion.cli.match_files import read_and_warn
    from companion.record.journal import Journal
    from companion.record.journal.importing import import_sheet

    status = 0
    with Journal() as journal:
        journal.check()
        for file in files:
            try:
                sheet = read_and_warn(file, encoding)
                listing, new = import_sheet(journal, sheet, file.name)
            except BadInput as error:
                status = complain(error)
                continue
            facts = _facts(listing) | {"file": str(file), "new": new}
            print(json.dumps(facts) if as_json else _line(listing) + ("" if new else "  (was there already)"))
    raise typer.Exit(status)


def _facts(listing: "Listing") -> dict[str, Any]:
    return vars(listing) | {"started": listing.started.isoformat(), "played": listing.played.isoformat()}


def _line(listing: "Listing") -> str:
    from companion.printable import printable

    games = f"{listing.games} game{'s' * (listing.games != 1)}"
    origin = f", from {listing.origin}" if listing.origin else ""
    date = f"{listing.started:%Y-%m-%d %H:%M}" if listing.dated else "no date"
    return printable(f"{listing.id:>4}  {date:<16}  {listing}; {games}, {listing.state}{origin}")

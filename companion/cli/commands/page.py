"""`companion page`: the addresses and QR codes, for a table that runs with no terminal."""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(page)


def page(
    renew: Annotated[
        bool, typer.Option("--renew", help="Make new secrets. The old codes stop working at once.")
    ] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The table's port, if not the rig's.")] = None,
    settings: Annotated[Path | None, typer.Option(help="The rig's settings file.")] = None,
) -> None:
    """Show each role's address and QR code, for a table that is run with --lan."""
    from companion.devices.rig import load_rig
    from companion.record.folders import data_folder
    from companion.web.access import KEYS_FILE, Keys
    from companion.web.invitations import DEFAULT_PORT, welcome

    rig = load_rig(settings)
    port = port or rig.page.port or DEFAULT_PORT
    keys = Keys(data_folder() / KEYS_FILE)
    if renew:
        keys.renew()
    print(welcome(keys, port, rig.camera.source.lower() in ("auto", "phone")))

"""Joining as a player or the director, and the QR codes for it."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from companion.views.roles import Role
from companion.web.access import COOKIE
from companion.web.invitations import hosts, invitations
from companion.web.site import Anyone, Here, needs
from companion.web.state import Json

router = APIRouter()
A_YEAR = 365 * 24 * 3600


def _remember(response: Response, key: str) -> None:
    response.set_cookie(COOKIE, key, max_age=A_YEAR, httponly=True, samesite="lax")


@router.get("/join/{key}")
async def join(site: Here, key: str) -> Response:
    """Move the secret from the address into a cookie, where nobody can read it over a shoulder."""
    if site.keys.role(key) is Role.watcher:
        return RedirectResponse("/#/outdated", 303)
    response = RedirectResponse("/", 303, {"cache-control": "no-store"})
    _remember(response, key)
    return response


@router.get("/api/invitations")
def read_invitations(site: Here, role: Anyone, host: str | None = None) -> Json:
    known = hosts() if site.lan else []
    if host is not None and host not in known:
        raise HTTPException(404, "This is not one of the table's addresses.")
    camera = site.table.source.phone is not None
    offered = invitations(site.keys, host or known[0], site.port, role, camera) if known else []
    cards = [{"role": one.name, "purpose": one.purpose, "url": one.url, "picture": one.picture()} for one in offered]
    here = f"/camera#{site.keys.of_camera()}" if camera and role is Role.director else None
    return {"hosts": known, "cards": cards, "camera": here}


@router.post("/api/invitations/renew", dependencies=[needs(Role.director)])
async def renew(site: Here, response: Response) -> Json:
    try:
        site.keys.renew()
    finally:
        site.feed.wake()
    _remember(response, site.keys.of(Role.director))
    return {"director": site.keys.of(Role.director)}

"""Simulated games at a table, with no pictures drawn."""

from companion.record.settings import Settings
from companion.sim import noise
from companion.sim.players import Players, frames

SETTINGS = Settings(("Ada", "Ben"), length=2)


def players(script=None, seed=1, settings=SETTINGS):
    return Players(
        seed,
        settings,
        script={3: "cock", 5: "illegal", 7: "double_take", 12: "double_pass"} if script is None else script,
    )


def sightings(game):
    source = noise.NoisyCamera(0)
    return [source.see(scene, t) for t, scene in frames(game.moments())]


def plays(match):
    return [
        (turn.player, turn.kind, turn.roll, turn.after)
        for game in match.games
        for turn in game.turns
        if turn.kind != "note"
    ]


def step_until(table, done):
    while not done():
        assert table.step(), "the recording ended first"


def to_the_end(table):
    while table.step():
        pass


def outcome(table, future):
    table.serve(0)
    return future.result(10)

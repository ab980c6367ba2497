"""Every number that tracking, decoding and the referee are tuned by.

A *cost* is minus the logarithm of a likelihood, and a *price* is the cost of something happening at all. They add up
along a history, and a difference of 7 is odds of about a thousand to one. docs/refereeing.md explains the model.
"""

from typing import NamedTuple

# Tracking, in seconds unless it says otherwise. Shorter times give quicker calls, on less settled pictures.

AT_REST = 0.15  # a clear board must lie still this long to be observed
UNDER_HANDS = 1.0  # and one with a hand over it, or the dice still down, this long
STILL = 1.0  # after this, half a play with the dice lifted is no longer a pause
FIRST_MOVE = 0.5  # dice that lie for this long after a hand has come to the checkers were not snatched up first
PARTNER = 0.5  # a die waits this long for the other one
PUSH = 1.0  # dice that show the same again within this, somewhere else, were only pushed
TOGETHER = 1.5  # dice that come to rest within this were thrown together
CUBE_AT_REST = 0.3
BLIND = 2.0  # with nothing in view for this long, play may have gone on unseen
SAME_SPOT = 0.018  # of the board's width
THROWS_KEPT = 4

# What a reading can cost. Lower caps forgive vision more, and catch fewer illegal plays.

SURE_PLACE = 10.0  # the most that one place can count against a history
HIDDEN_PLACE = 1.0  # and the last reading of a place that is now hidden
UNCHANGED = 9.0  # a change of count where the picture has not changed,
CHANGE = 4.0  # or this much more than the reading says against it; and the same for no change where both have
SAME_MISTAKE = 2.5  # a place that was miscounted is miscounted by as many again
BLOT_GONE = 1.5  # during the opponent's turn, when it may have been hit
STILL_WRONG = 0.5  # the share of its misfit that a history pays again each turn, less its worst place
SURE_FACE = 5e-3  # a face with less chance than this is ruled out (docs/figures.md has how seldom it is the true one),
RULED_OUT = 15.0  # at this cost: dice that were read surely are not bent to fit a play
CUBE_FACE, CUBE_SIDE, CUBE_OFFERED = 6.0, 4.0, 6.0  # the cube's face, its side, and lying on the surface or not

# The prices of what happens to a throw.

RETHROWN = 6.0  # a sound throw is not played
PUSHED = 0.5  # unless the next one may be the same dice, moved
PLAYED_VOID = 5.0  # a void throw is played
ONE_DIE = 3.0  # a throw is played of which one die was not seen
THROWN_EARLY = 4.0  # a throw lands before the last one has been played
UNSEEN = 6.0  # a turn is played with no throw seen
TOO_LATE_TO_PLAY = 8.0  # a throw is played by checkers that were moved before it landed
UNSEEN_ANYWAY = 2.0  # the same as UNSEEN, where no throw could have been seen
BESIDE_DICE = 4.0  # is added to UNSEEN if a plain throw lay there, unplayed
IDLE_THROW = 4.0  # dice are thrown between games, with the checkers not set up
NO_THROW = 0.5  # a closed-out player does not throw

# The prices of what happens to the game. A lower ILLEGAL catches more, and accuses on less.

ILLEGAL = 6.0
WILD_PLAY = 4.0  # is added if a checker goes backward or an opposing one is moved
DISTURBED = 7.0  # checkers are moved between two turns
SHIFT = 1.0  # is added to ILLEGAL and DISTURBED for each checker more or fewer on a place,
VANISHED = 6.0  # and this if any checker leaves the board or comes back for no reason,
BORNE_OFF = 3.0  # or this if it is the mover's, who is bearing off or nearly
GAP, GAP_UNWATCHED = 20.0, 10.0  # the game goes on from a position that no turns lead to
JOINED = 10.0  # a game is already under way
TURNED = 6.0  # the board or the camera was turned round while nobody watched
DOUBLE, TAKE, PASS, BEAVER = 4.0, 0.5, 1.0, 2.0
WITHDRAWN_DOUBLE, WRONG_DOUBLE = 9.0, 3.0  # the cube is offered and put back; or offered when it may not be
RESIGN = 8.0
REOPENED = 5.0  # a board that fitted nothing was only on its way: a play is mended, changed or swept up
SWEPT = 9  # checkers off their points, from which the game may have been given up
SET_UP = 30.0  # a board that costs less than this as the starting position is not just lying about

# The prices of a turn that is not over. They hold only until the next observation.

IN_HAND = 0.5  # the dice are down
SNATCHED = 2.0  # the dice are gone, but a hand is at work or the play is a legal beginning
LOST = 16.0  # nothing can be made of the board

# The search. Wider and longer is slower, and recovers from more.

BEAM = 12.0  # histories this far behind the best are dropped
TROUBLE = 3.0  # rare events are looked for only when the usual ones cost more than this


class Breadth(NamedTuple):
    histories: int  # that are kept
    rare_from: int  # the best few of them, from which rare events are tried
    hindsight: int  # the entries that can still be revised


LIVE, RECORDED = Breadth(12, 4, 12), Breadth(40, 40, 60)  # nobody waits for a call on a recording

# What the referee makes of it.

NEAR = 4.0  # a history this near the best is enough to stop an accusation
ASK = 2.0  # and this near, to raise a question; an illegal one raises it from NEAR
MARK = 8.0  # and this near, to mark a play as inferred
SURELY_VOID = 0.85  # the chance needed to call a throw void,
SURELY_A_DIE = 0.9  # of a thing that is a die with this chance
PLAIN_THROWS = 3  # throws that must have been seen plainly before one die alone means that the other is off the board
ALONE = 0.3  # seconds, after PARTNER, for which that die must lie alone, with nobody beginning to play
TOO_LATE = 3.0  # seconds after which a throw is being played, and is not called void
POINT_OUT = 3.0  # seconds for which misplaced checkers or a wrong double must lie
MOST_ASTRAY = 4  # checkers that are pointed out; with more, the referee is lost
SAY_BLIND = 5.0
SWEPT_FOR = 20.0  # seconds of disorder that end a game, if the checkers are not set up again

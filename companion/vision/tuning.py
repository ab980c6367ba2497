"""What can be traded in following a board. Lengths are in pitches, times in seconds, and odds are log odds.

A pair of tuples is a curve: the values, and what each gives. The limits of a sound rig are in `problems`,
and how far the nets are believed is fitted (`confidence`).
"""

# When to read. Shorter times see more, sooner, for more processor time.
AT_REST = 0.12  # without movement before a part of the picture counts as still: two frames at the usual rates
PATIENCE = 0.45  # before a still part is read although it may be an arm, or one is moving right beside it
WHILE_MOVING = 0.3  # between readings while anything moves
RECHECK = 1.0  # the same, if all there is to read is a faint change or what a hand has passed over
REVIEW_AFTER = 0.8  # before a part that left a doubt is read again
SECOND_LOOK_TAKES = 0.12  # from the referee's doubt to the frame that answers it, unless one glance is enough
MOST_LOOKS = 3  # at anything that stays in doubt
REFOCUSING = 2.5  # for which a sudden blur is waited out
SEARCH_EVERY = 1.5  # while no board is found
CHECK_RIG_EVERY = 5.0
CUT_AWAY = 0.7  # the share of the surface unseen from which the rest is not believed: the video may show something else

# What counts as a change, as a share of white. Lower catches black on black, and also more shadows and noise.
COARSE_CHANGE = 0.085
FINE_CHANGE = 0.075
PLAIN_CHANGE = 0.13  # moves a place's `since` on even if its checkers are counted as before
NOISE_MARGIN = 4  # times the median difference, which is the camera's noise

# The odds of a checker, and of its colour.
UNLIKE_SURFACE = ((0.02, 0.12, 0.35, 0.65), (-6.0, 0.0, 0.0, 2.5))  # by the share of it that is unlike the empty board
PARTLY_LIKE_SURFACE = -1.5  # the least for that, if only its neighbours differ: it may be black on black
UNDER_FLAT_DIE = -4.0  # a doubtful checker with a die in its middle that seems to lie on the surface
SAME_PATTERN = ((0.74, 0.84, 0.94), (0.0, 3.0, 10.0))  # by the likeness of a doubtful top to a sure one
OVERLAPPING = ((0.52, 0.66), (-3.0, 0.0))  # by how near a doubtful one is to a sure one at the same height
OTHER_COLOUR = ((0.15, 0.45, 0.7), (-9, -2, 8))  # by how far it is from its row's colour towards the other one
LEARNT_COLOUR = 4.0  # for the colour that it has been seen to be nearer to

# How far a count is trusted. Lower likelihoods call more illegal plays, true and false.
OVERLOOKED = 3e-4  # the likelihood of one checker more or fewer than the net had any thought of
UNDERNEATH = 0.02  # and of one more under a full row: from overhead, one set squarely on another hardly shows
UNDER_LOOSE = 0.5  # and of each further one under a loose checker, which may be the top of a pile
ALL_THERE = 30  # fifteen in play is this much commoner than fourteen, which raises a doubt and no count
DOUBT = 0.12  # a second count with this likelihood makes a place unsure
MOST_DOUBTED = 5  # points, in a picture that can be refereed by
UNCLEAR_AFTER = 5.0  # seconds for which the checkers must be in doubt before that is a flaw

# How far a look at a die is trusted. More doubt means fewer calls and more rolls told from the play.
WORTH_TELLING = 0.1  # a doubted die is better than none: one die alone is called a void throw
DECEIVED = 0.002  # looks alone are never surer: a die on a round badge seems to lie on a checker
BORDER = 0.13  # pitches of surface that a board may have beyond its outermost points
TOO_SMALL = ((8, 11, 13), (0.7, 0.03, 0))  # by the pixels across its top, the least chance that a face was guessed
TOO_SLANTED = ((0.62, 0.72, 0.87), (0, 0.03, 0.7))  # the same by the sine of the camera's angle

# What a die's history adds.
UNTOUCHED, SAME_THROW = 0.93, 0.75  # likenesses: not worth another look; and the same die in another light
ONE_THROW = 1.5  # seconds within which two dice arrive together
ARRIVED = 2.0  # it was seen to arrive
ALREADY_THERE = -2.0  # the spot looked the same before, or was never seen without it
CUBE_ARRIVED = 2.9  # something of a cube's size was put down between the rows
CAME_WITH_CHECKER = -5.0  # it is on a checker that arrived with it
ON_KNOWN_CHECKER = 3.0  # for its being void, if its middle is over a checker that lay there before it came
UNPAIRED = -2.5  # it is doubtful, and came alone or beside two that are plain
LIKE_THESE_DICE = ((14, 32), (1.5, -1.5))  # by the distance in Lab from the colours of dice thrown before
SIZE_OF_A_DIE = -3.0  # against its being the cube, if it is as large as the dice thrown before
TILT_MARGIN = 2.5  # times the tilt that flat dice have seemed to have, under which none is called cocked
OUTLASTED_BY = 2  # later dice, after which a doubtful die is part of the table; twice as many for a plain one

# The fit. Higher is slower to trust a board, and surer.
FOUND = 0.3  # the least share of the points' tips and bases that must be seen
PLAINLY_FOUND = 0.6  # from here the search stops
CLEAR_LEAD = 1.2  # marks by which a fit must beat its rivals; a column in view has four, and one for its checkers
KNOCKED = 0.1  # how far the points may be from the fit before it is made again

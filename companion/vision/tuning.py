"""What can be traded in following a board. Lengths are in pitches, times in seconds, and odds are log odds.

What the nets' outputs are worth is not set here: it is fitted, and kept beside their weights.
"""

# When to read. Shorter times see more, sooner, for more processor time.
AT_REST = 0.12  # without movement before a part of the picture counts as still: two frames at the usual rates
PATIENCE = 0.45  # before a still part is read although it may be an arm, or one is moving right beside it
WHILE_MOVING = 0.3  # between readings while anything moves
RECHECK = 1.0  # the same, if all there is to read is a faint change or what a hand has passed over
SECOND_LOOK = 0.8  # before a part that left a doubt is read again
MOST_LOOKS = 3  # at anything that stays in doubt
REFOCUSING = 2.5  # for which a sudden blur is waited out
SEARCH_EVERY = 1.5  # while no board is found
CHECK_RIG_EVERY = 5.0

# What counts as a change, as a share of white. Lower catches black on black, and also more shadows and noise.
COARSE_CHANGE = 0.085
FINE_CHANGE = 0.075
PLAIN_CHANGE = 0.13  # moves a place's `since` on even if its checkers are counted as before
NOISE_MARGIN = 4  # times the median difference, which is the camera's noise

# What the picture of the empty surface adds to the nets' opinion.
LIKE_SURFACE = -6.0  # a checker or die where the surface looks as it does when empty
UNLIKE_SURFACE = 2.5  # a checker where it looks quite different
UNDER_FLAT_DIE = -4.0  # a doubtful checker with a die in its middle that seems to lie on the surface

# Likenesses of a doubtful checker's top to a sure one's, and what they add.
SAME_PATTERN = ((0.74, 0.84, 0.94), (0.0, 3.0, 10.0))

# What a die's history adds.
ARRIVED = 1.0  # it was seen to arrive
ALREADY_THERE = -2.0  # the spot looked the same before, or was never seen without it
CAME_WITH_CHECKER = -5.0  # it is on a checker that arrived with it
LIKE_THESE_DICE = 1.5  # for the colour of dice thrown before, and as much against another colour
OUTLASTED_BY = 2  # later dice, after which a doubtful die is part of the table; twice as many for a plain one

# The fit. Higher is slower to trust a board, and surer.
FOUND = 0.3  # the least share of the points' tips and bases that must be seen
PLAINLY_FOUND = 0.6  # from here the search stops
CLEAR_LEAD = 1.2  # marks by which a fit must beat its rivals; a column in view has four, and one for its checkers
KNOCKED = 0.1  # how far the points may be from the fit before it is made again

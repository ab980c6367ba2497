"""Random boards for property tests."""

from hypothesis import settings
from hypothesis import strategies as st

from companion.rules import BAR, ROLLS, Position, position

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
rolls = st.sampled_from(ROLLS)


@st.composite
def positions(draw: st.DrawFn) -> Position:
    """Any board, with bear-offs, crowded home boards and checkers on the bar all common."""
    random = draw(st.randoms(use_true_random=True))
    sides: list[dict[int, int]] = [{}, {}]
    for side, rival in (sides, sides[::-1]):
        reach = random.choice((3, 6, 7, 12, BAR, BAR))
        free = [point for point in range(1, reach + 1) if BAR - point not in rival] or [BAR]
        points = random.choices([*free, BAR] if random.random() < 0.3 else free, k=random.randint(2, 9))
        for point in random.choices(points, k=random.choice((1, 2, 5, 15, 15, 15))):
            side[point] = side.get(point, 0) + 1
    return position(*sides)

"""Badges, inlay and hinges can pass for a die or the cube, but they are still there when the dice have gone."""

from collections import deque

import cv2
import numpy as np

from companion.vision.blocks import Block
from companion.vision.motion import difference
from companion.vision.nets import Array, brightest
from companion.vision.squared import Squaring

KEPT = 4  # pictures
ALIKE = 0.09  # the most that a pixel may differ, as a share of white
UNLIKE = 0.06  # the share of a patch that may differ by more


class Ornaments:
    """Remembers the board as it was between turns."""

    def __init__(self) -> None:
        self._pictures: deque[Array] = deque(maxlen=KEPT)

    def learn(self, picture: Array) -> None:
        if not any(picture is kept for kept in self._pictures):
            self._pictures.append(picture)

    def without(self, blocks: list[Block], squaring: Squaring, picture: Array) -> list[Block]:
        """The blocks that are no part of the board. Whatever lies beside it, the cube above all, may stay for good."""
        least = ALIKE * brightest(picture)

        def is_ornament(block: Block) -> bool:
            (x, y), reach = squaring.pixels(block.seen_at), round(block.edge * squaring.pitch * 1.1)
            on_board = ((block.foot > 0) & (block.foot < squaring.geometry.extent)).all()
            on_bar = abs(block.foot[0] - squaring.geometry.width / 2) < squaring.geometry.bar / 2
            if not on_board or (on_bar and not block.is_die):
                return False
            # The newest picture may hold a throw or a double that came early.
            pictures = list(self._pictures)[: None if len(self._pictures) == 1 and not block.plain else -1]
            now, *thens = (cv2.getRectSubPix(each, (reach, reach), (x, y)) for each in (picture, *pictures))
            return any(np.mean(cv2.blur(difference(now, then), (2, 2)) > least) < UNLIKE for then in thens)

        return [block for block in blocks if not is_ornament(block)]

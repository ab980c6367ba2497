"""The nets' shapes."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from companion.sighting import LIES
from companion.vision.nets import NO_DIE, SHADES, Map


def layer(inputs: int, outputs: int, stride: int = 1, size: int = 3, active: bool = True) -> nn.Sequential:
    parts = [nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False), nn.BatchNorm2d(outputs)]
    return nn.Sequential(*parts, *[nn.ReLU(inplace=True)] * active)


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(layer(width, width), layer(width, width, active=False))

    def forward(self, x: Tensor) -> Tensor:
        return relu(x + self.body(x))


class Mapper(nn.Module):
    """Down through `widths`, halving each time from a quarter of the picture's size, and back up."""

    def __init__(self, widths: tuple[int, ...], maps: int) -> None:
        super().__init__()
        self.stem = layer(3, 16, 2, 4)
        steps = list(zip((16, *widths), widths, strict=False))
        self.down = nn.ModuleList(nn.Sequential(layer(a, b, 2, 4 if a == 16 else 3), Residual(b)) for a, b in steps)
        self.narrow = nn.ModuleList(layer(b, a, size=1) for a, b in steps[1:])
        self.up = nn.ModuleList(layer(a, a) for a, _ in steps[1:])
        self.head = nn.Sequential(layer(widths[0], 48, size=1), nn.Conv2d(48, maps, 1))
        with torch.no_grad():
            self.head[1].bias[: Map.COVER] = -4 * (maps > 1)

    def forward(self, pictures: Tensor) -> Tensor:
        levels = [self.stem(pictures)]
        for down in self.down:
            levels.append(down(levels[-1]))
        x = levels.pop()
        for narrow, up in zip(reversed(self.narrow), reversed(self.up), strict=True):
            x = up(levels.pop() + interpolate(narrow(x), scale_factor=2.0))
        return self.head(x)


class CloseUp(nn.Module):
    """Gives the kind of thing, its lie, and its tilt in units of 20 degrees."""

    def __init__(self) -> None:
        super().__init__()
        self.early = nn.Sequential(layer(3, 32, 2, 4), layer(32, 48, 2), Residual(48))
        self.slant = nn.Linear(2, 48)
        self.late = nn.Sequential(layer(48, 96, 2), Residual(96), layer(96, 128, 2), nn.Flatten())
        self.head = nn.Sequential(
            nn.Linear(128 * 16, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(),
            nn.Linear(192, NO_DIE + 1 + len(LIES) + 1),
        )

    def forward(self, pictures: Tensor, slants: Tensor) -> Tensor:
        told = self.slant(torch.stack([relu(slants) * 4, relu(-slants) * 2], dim=1))
        return self.head(self.late(self.early(pictures) + told[:, :, None, None]))


def build(kind: str) -> nn.Module:
    if kind == "dice":
        return CloseUp()
    return Mapper((32, 64, 96), Map.SHADE + SHADES) if kind == "boards" else Mapper((16, 32, 64, 96), 1)

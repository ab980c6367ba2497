"""Finding the GPIO chip of a Pi's 40-pin header."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, older


def header_chip() -> int | None:
    """gpiozero tries only chips 4 and 0, but some kernels give the header of a Pi 5 another number."""
    try:
        import lgpio
    except ImportError:
        return None
    for chip in sorted(int(device.name.removeprefix("gpiochip")) for device in DEVICES.glob("gpiochip[0-9]*")):
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(chip)
            *_, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label in HEADER_LABELS:
                return chip
    return None


def header_pins() -> Any:
    """A gpiozero pin factory for the header, or None to leave the choice to gpiozero."""
    if "GPIOZERO_PIN_FACTORY" in os.environ or (chip := header_chip()) is None:
        return None
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip)

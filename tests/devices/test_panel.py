import sys
from types import SimpleNamespace

import pytest
from gpiozero import LED

from companion.devices import gpio
from companion.devices import panel as panel_module
from companion.devices.panel import TUNES, open_panel
from companion.devices.rig import PanelSettings
from tests.standins.pins import Pins
from tests.standins.waiting import eventually


@pytest.fixture
def pins():
    return Pins()


@pytest.fixture
def presses():
    return []


@pytest.fixture
def panel(pins, presses):
    with open_panel(PanelSettings(), presses.append, pins.factory) as panel:
        assert panel.problem is None
        yield panel


@pytest.mark.parametrize(
    ("signal", "light"), [("good", "green"), ("void", "red"), ("illegal", "red"), ("unsure", "amber")]
)
def test_each_signal_has_its_light_and_its_tune(panel, pins, signal, light):
    panel.show(signal)
    assert [part for part in ("green", "amber", "red") if pins[part].rises] == [light]
    notes = [hertz for hertz, _ in TUNES[signal] if hertz]
    eventually(lambda: pins["buzzer"].notes == notes and not pins["buzzer"].state)
    assert list(TUNES.values()).count(TUNES[signal]) == 1


def test_green_goes_out_by_itself_and_red_stays(panel, pins, monkeypatch):
    monkeypatch.setattr(panel_module, "GOOD_SECONDS", 0.01)
    panel.show("good")
    eventually(lambda: not pins.lit)
    panel.show("illegal")
    eventually(lambda: pins["buzzer"].notes[-1:] == [440] and not pins["buzzer"].state)
    assert pins.lit == ["red"]
    panel.show(None)
    assert pins.lit == []


def test_silent_mode_is_dark_and_quiet_but_the_buttons_work(panel, pins, presses):
    panel.show("unsure")
    panel.silent = True
    panel.show("illegal")
    pins.press("turn_top")
    assert (pins.lit, pins["red"].rises, presses) == ([], 0, ["turn_top"])
    panel.close()
    assert 880 not in pins["buzzer"].notes


def test_each_button_is_heard_once(panel, pins, presses):
    buttons = ["turn_top", "turn_bottom", "confirm", "undo"]
    for button in buttons:
        pins.press(button)
    assert presses == buttons


def test_a_long_press_shuts_down_and_confirms_nothing(pins, presses):
    with open_panel(PanelSettings(hold_seconds=0.05), presses.append, pins.factory):
        pins["confirm"].drive_low()
        eventually(lambda: presses)
        pins["confirm"].drive_high()
    assert presses == ["shutdown"]


def test_parts_may_be_moved_or_left_out(pins):
    with open_panel(PanelSettings(red=4, green=None, buzzer=None), print, pins.factory) as panel:
        panel.show("good")
        panel.show("illegal")
        assert pins.factory.pin(4).state and not pins["green"].rises


def test_a_pin_in_use_is_reported_and_the_others_are_let_go(pins):
    with LED(19, pin_factory=pins.factory):
        assert "GPIO19" in open_panel(PanelSettings(), print, pins.factory).problem
    with open_panel(PanelSettings(), print, pins.factory) as panel:
        assert panel.problem is None


def test_without_gpio_the_panel_says_so_and_does_nothing(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "there-is-none")
    with open_panel(PanelSettings(), print) as panel:
        panel.show("illegal")
        assert "No GPIO" in panel.problem


@pytest.mark.parametrize("part", ["red", "buzzer"])
def test_a_pin_that_fails_in_play_is_reported_and_the_rest_goes_on(panel, pins, presses, part):
    pins[part].function = "input"  # which gpiozero refuses to drive
    panel.show("illegal")
    assert "does not work" in eventually(lambda: panel.problem)
    assert eventually(lambda: pins["red"].rises if part == "buzzer" else pins["buzzer"].notes)
    pins.press("undo")
    assert presses == ["undo"]


def test_the_header_s_chip_is_found_by_its_label(monkeypatch, tmp_path):
    """lgpio opens nothing without a kernel's GPIO devices, so its three calls are stood in for."""
    labels = {0: None, 10: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}

    def gpiochip_open(chip):
        if labels[chip] is None:
            raise OSError("can not open gpiochip")
        return chip

    lgpio = SimpleNamespace(error=OSError, gpiochip_open=gpiochip_open, gpiochip_close=lambda handle: 0)
    lgpio.gpio_get_chip_info = lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]]
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    assert gpio.header_chip() is None
    for chip in labels:
        (tmp_path / f"gpiochip{chip}").touch()
    assert gpio.header_chip() == 15

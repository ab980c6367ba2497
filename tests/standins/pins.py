"""gpiozero's mock pins, with a memory of the notes that were sounded."""

from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.devices.rig import PanelSettings


class ListeningPin(MockPWMPin):
    def __init__(self, *arguments):
        self.notes, self.rises = [], 0
        super().__init__(*arguments)

    def _set_state(self, value):
        self.rises += bool(value and not self.state)
        if value and self.frequency:
            self.notes.append(self.frequency)
        super()._set_state(value)


class Pins:
    def __init__(self):
        self.factory = MockFactory(pin_class=ListeningPin)

    def __getitem__(self, part):
        return self.factory.pin(PanelSettings().pins[part])

    @property
    def lit(self):
        return [light for light in ("green", "amber", "red") if self[light].state]

    def press(self, button):
        self[button].drive_low()
        self[button].drive_high()

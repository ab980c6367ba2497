from companion.devices.camera import Frame


class Film:
    """Shows a watcher the scenes of a simulated camera, eight frames a second."""

    def __init__(self, camera, watcher):
        self.camera, self.watcher, self.t = camera, watcher, 0.0

    def show(self, scene, frames=5, spoil=lambda picture: picture):
        for _ in range(frames):
            self.t += 0.125
            look = self.watcher.see(Frame(spoil(self.camera.draw(scene, self.t)), self.t))
        return look

from companion.devices.camera import Frame


class Film:
    """Shows a watcher the scenes of a simulated camera, at `fps` frames a second."""

    def __init__(self, camera, watcher):
        self.camera, self.watcher, self.t, self.fps = camera, watcher, 0.0, 8

    def show(self, scene, frames=5, spoil=lambda picture: picture):
        for _ in range(frames):
            self.t += 1 / self.fps
            look = self.watcher.see(Frame(spoil(self.camera.draw(scene, self.t)), self.t))
        return look

"""A real microphone for tests: a private PulseAudio server, into which sound files are played."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import soundfile

from nlg_trainer.speech.audio import RATE


def is_installed():
    return bool(shutil.which("pulseaudio") and shutil.which("paplay"))


class VirtualMicrophone:
    def __init__(self, folder):
        self._folder = folder
        self._server = None
        (folder / "asound.conf").write_text("pcm.default { type pulse }\n")
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "ALSA_CONFIG_PATH": str(folder / "asound.conf"),
        }

    def plug_in(self):
        modules = (
            f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1",
            "module-null-sink sink_name=mic norewinds=1 rate=48000 channels=2",
        )
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self._folder))
        self._server = subprocess.Popen(
            command + [f"--load={module}" for module in modules],
            env={"PATH": os.environ["PATH"], **own},
            stderr=subprocess.DEVNULL,
        )
        for _ in range(200):
            if self._client("pactl", "set-default-source", "mic.monitor").wait() == 0:
                return
            time.sleep(0.05)
        raise RuntimeError("PulseAudio did not start")

    def unplug(self):
        self._server.terminate()
        self._server.wait()

    def say(self, samples):
        """Returns the player's process, which ends when the sound has been played."""
        soundfile.write(self._folder / "said.wav", samples, RATE)
        return self._client("paplay", "-d", "mic", str(self._folder / "said.wav"))

    def _client(self, *command):
        return subprocess.Popen(
            command, env=os.environ | self.environment, stderr=subprocess.DEVNULL
        )


@contextmanager
def plugged_in(folder):
    microphone = VirtualMicrophone(folder)
    microphone.plug_in()
    try:
        yield microphone
    finally:
        microphone.unplug()

"""Headless Firefox on a local file, through its Marionette port on loopback."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import count

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_SECONDS = 90
_OFF = """
    app.normandy.enabled app.update.auto browser.newtabpage.enabled browser.region.update.enabled
    browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled browser.search.update
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled dom.push.connection.enabled
    extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled extensions.update.enabled
    media.gmp-manager.updateEnabled network.captive-portal-service.enabled network.connectivity-service.enabled
    toolkit.telemetry.enabled
"""
_PREFERENCES = dict.fromkeys(_OFF.split(), False) | {
    "marionette.port": 0,  # any that is free
    "browser.region.network.url": "",
    "browser.startup.page": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@contextmanager
def firefox(profile):
    """Gives a function that sends one WebDriver command, and returns its value."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = ("127.0.0.1", _port(profile / "MarionetteActivePort", process))
            with socket.create_connection(address, _SECONDS) as connection, connection.makefile("rb") as replies:
                numbers = count()

                def call(name, **arguments):
                    text = json.dumps([0, next(numbers), f"WebDriver:{name}", arguments])
                    connection.sendall(f"{len(text)}:{text}".encode())
                    _, _, error, result = _message(replies)
                    assert not error, error
                    return result.get("value")

                _message(replies)  # its greeting
                call("NewSession")
                yield call
        finally:
            process.terminate()


def _port(file, process):
    for _ in range(_SECONDS * 10):
        if file.is_file() and (text := file.read_text().strip()):
            return int(text)
        assert process.poll() is None, "Firefox has ended"
        time.sleep(0.1)
    raise TimeoutError("Firefox opened no port")


def _message(stream):
    length = b""
    while (byte := stream.read(1)) not in (b":", b""):
        length += byte
    return json.loads(stream.read(int(length)))

"""Orca with no sound, and what it says."""

import re

from tests.engines.desktop import Desktop, until

ACCESSIBLE = {"GNOME_ACCESSIBILITY": "1", "ACCESSIBILITY_ENABLED": "1"}

_SPEECH = re.compile(r"SPEECH OUTPUT: '(.*?)' ?(?:voice=\w+)?\s*\[?\{", re.DOTALL)
_CUSTOMIZATIONS = """\
import orca.debug
import orca.settings

orca.debug.debugFile.reconfigure(line_buffering=True)
orca.settings.enableKeyEcho = False
orca.settings.sayAllOnLoad = False
"""
_SILENT_SPEECH = """\
AudioOutputMethod "libao"
AddModule "dummy" "sd_dummy" ""
DefaultModule dummy
"""


class Orca:
    """Keys go through the X server, so that Orca hears them before the browser, as it does a person's."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._log = desktop.home / "orca.log"
        self._start = 0
        desktop.write(".local/share/orca/orca-customizations.py", _CUSTOMIZATIONS)
        desktop.write(".config/speech-dispatcher/speechd.conf", _SILENT_SPEECH)
        desktop.write(".libao", "default_driver=null\n")
        self._log.touch()
        desktop.start("speech-dispatcher", "--run-single", "--timeout", "0")
        until((desktop.home / "speech-dispatcher/speechd.sock").exists, desktop.log)
        desktop.start("orca", "--debug-file", str(self._log))
        until(lambda: "Screen reader on" in self.said(), desktop.log)

    def said(self) -> str:
        """All since the last key press, or the last `forget`."""
        return " ".join(" ".join(_SPEECH.findall(self._logged())).split())

    def notices_page(self, title: str) -> None:
        """Orca moves to the top of a page that has loaded, so nothing should be focused before then."""
        loaded = f"Dequeued document:load-complete [document web | {title}]"
        until(lambda: loaded in self._logged(), lambda: f"Orca did not see {title!r} load")

    def forget(self) -> None:
        self._start = self._log.stat().st_size

    def says(self, *phrases: str) -> str:
        until(
            lambda: all(phrase in self.said() for phrase in phrases),
            lambda: f"Orca said {self.said()!r}, not all of {phrases}",
        )
        return self.said()

    def press(self, key: str, *phrases: str, fresh: bool = True) -> str:
        """Returns what Orca says, once that has all `phrases`. Unless `fresh`, the last key's counts too."""
        if fresh:
            self.forget()
        self._desktop.run("xdotool", "key", key).check_returncode()
        return self.says(*phrases)

    def type(self, text: str) -> None:
        self._desktop.run("xdotool", "type", text).check_returncode()

    def _logged(self) -> str:
        with self._log.open("rb") as log:
            log.seek(self._start)
            return log.read().decode(errors="replace")

"""Firefox and WebKitGTK through Selenium, since Playwright drives only its own builds of them."""

import glob
import os

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

from tests.engines.desktop import Desktop, program

os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")

_QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "toolkit.telemetry.enabled": False,
    "browser.download.alwaysOpenPanel": False,
}


def firefox(desktop: Desktop) -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    for name, value in _QUIET_FIREFOX.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(program("geckodriver"), env=desktop.environment)
    return webdriver.Firefox(options, service)


def webkit(desktop: Desktop) -> WebDriver:
    options = webdriver.WebKitGTKOptions()
    options.binary_location = max(glob.glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser"))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=desktop.environment)
    return webdriver.WebKitGTK(options, service)

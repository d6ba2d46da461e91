"""Wine 10 starts programs unelevated, and has "runas". It shows no prompt, and denies nothing."""

import shutil

import pytest
from support import CACHE
from support.wine import VENDORS, Wine
from windows.test_installer import WIZARD
from windows.test_path import install_runtime

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def prefix(tmp_path_factory, screen):
    wine = Wine(tmp_path_factory.mktemp("wine-10"), screen.display, CACHE / "debian-13")
    yield wine
    wine.stop()
    shutil.rmtree(wine.folder)


def test_terminal_fixes_and_undoes_through_elevation(wine):
    install_runtime(wine)
    wine.set(VENDORS, {wine.library(r"C:\Program Files\Acme\other.dll", PLATFORM='"Other"'): "enabled"})
    assert not wine.check().json["facts"]["system"]["elevated"]
    wine.assert_repairs("registration-malformed", "problem", [], ["Acme", "Other"])


def test_wizard_fixes_and_undoes_through_elevation(wine, screen):
    wine.set(VENDORS, {wine.library(r"C:\Program Files\Acme\acme.dll"): "enabled"})
    before = wine.registry()
    wine.start(WIZARD)
    screen.photograph("Review: OpenCL does not work", "windows-wine-10")
    screen.click("Review", "main")
    screen.click("Verify: OpenCL works on the CPU only", "undo")
    assert wine.platforms() == ["Acme"]
    screen.press("Undo the last fix?", "Tab", "Return")
    screen.wait("Review: OpenCL does not work")
    assert wine.registry() == before

import pytest
from packaging.tags import mac_platforms

import hatch_build


@pytest.mark.parametrize(("machine", "architecture"), [("arm64", "aarch64"), ("x86_64", "x86_64")])
@pytest.mark.parametrize("python", ["macosx-10.9-universal2", "macosx-14.4-{}"])
def test_pip_on_a_mac_takes_the_wheels_tag(monkeypatch, machine, architecture, python):
    with monkeypatch.context() as mac:
        mac.setattr("sysconfig.get_platform", lambda: python.format(machine))
        mac.setattr("platform.machine", lambda: machine)
        mac.setattr("sys.platform", "darwin")
        tag = hatch_build.platform_tag(architecture)
    assert tag in mac_platforms((14, 4), machine)

from importlib.metadata import version

import pytest

from harness.cli import main


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"mud-harness {version('mud-harness')}\n"


def test_with_no_command_the_commands_are_listed(capsys):
    assert main([]) == 2
    assert "sweep" in capsys.readouterr().err


def test_a_mistyped_command_gets_the_nearest(capsys):
    assert main(["swep"]) == 2
    assert 'There is no command "swep". Did you mean "sweep"' in capsys.readouterr().err


def test_profiles_given_to_compare_as_paths_get_the_flags(capsys):
    assert main(["compare", "old.toml", "new.toml"]) == 2
    assert "--old PROFILE --new PROFILE" in capsys.readouterr().err

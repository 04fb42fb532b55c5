import shutil
from contextlib import ExitStack

import pytest

from harness.profile import load_profile
from harness.runtime import create_runtime, remove_scratch_folder, scratch_folder
from tests.runtime.helpers import REST_OF_PROFILE, SAMPLE


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Zoë's [game]"
    folder.mkdir()
    shutil.copy(SAMPLE, folder)
    return folder


@pytest.fixture
def profile_of(project):
    def profile_of(text):
        (project / "game.toml").write_text(text + REST_OF_PROFILE)
        return load_profile(project / "game.toml")

    return profile_of


@pytest.fixture
def make(request, project, profile_of):
    """Makes a runtime from part of a profile. Its `workdir` is the scratch folder on this machine."""

    def make(text, kind="process", **options):
        if kind == "container" and "[container]" not in text:
            text += f'\n[container]\nimage = "{request.getfixturevalue("python_image")}"\n'
        workdir = scratch_folder()
        cleanup.callback(remove_scratch_folder, workdir)
        runtime = create_runtime(kind, profile_of(text), workdir=workdir, project=project, **options)
        cleanup.callback(runtime.close)
        runtime.workdir = workdir
        return runtime

    with ExitStack() as cleanup:
        yield make


@pytest.fixture(params=["process", pytest.param("container", marks=pytest.mark.container)])
def kind(request):
    return request.param

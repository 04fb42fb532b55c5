"""A harness for the leak tests to interrupt: victim.py KIND PROFILE MODE. It prints its own folder."""

import os
import sys
import time
from pathlib import Path

from harness.profile import load_profile
from harness.runtime import create_runtime, database_container, remove_scratch_folder, scratch_folder
from tests.runtime.helpers import boot


def scenario(seconds):
    workdir = scratch_folder()
    runtime = create_runtime(kind, profile, workdir=workdir, project=profile.folders["dir"])
    try:
        boot(runtime)
        print(workdir.parent, os.getpid(), flush=True)
        time.sleep(seconds)
    finally:
        runtime.close()
        remove_scratch_folder(workdir)


kind, path, mode = sys.argv[1:]
profile = load_profile(Path(path))
if profile.database:
    database_container(profile)
if mode == "fork":
    scenario(0)
    os.fork()
while True:
    scenario(0 if mode == "repeat" else 600)

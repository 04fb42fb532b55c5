import os
import re
import shutil
import subprocess

from tests.projects import BIN, ROOT


def test_bring_your_own_server_works_as_written(tmp_path):
    page = (ROOT / "docs" / "own-server.md").read_text()
    shutil.copy(ROOT / "examples" / "tinymud" / "tinymud.py", tmp_path)
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    output, outputs_compared = "", 0
    for prose, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", page):
        if language == "sh":
            done = subprocess.run(["sh", "-ec", block], cwd=tmp_path, env=environment, capture_output=True)
            output = (done.stdout + done.stderr).decode()
            assert done.returncode == 0, output
        elif language == "text":
            assert block in output
            outputs_compared += 1
        else:
            (tmp_path / re.findall(r"`([\w/]+\.\w+)`", prose)[-1]).write_text(block)
    assert outputs_compared == 2
    assert 'a current HP of "8"' in (tmp_path / "features" / "healing.feature").read_text()

import shutil

from tests.manual.reader import Reader
from tests.projects import ROOT


def test_bring_your_own_server_works_as_written(tmp_path):
    for server in ("tinymud.py", "filemud.py"):
        shutil.copy(ROOT / "examples" / "tinymud" / server, tmp_path)
    reader = Reader(tmp_path)
    reader.follow("own-server.md")
    assert reader.codes == [0, 0, 0, 0], reader.runs
    assert reader.outputs_compared == 3
    assert 'a current HP of "8"' in (tmp_path / "features" / "healing.feature").read_text()

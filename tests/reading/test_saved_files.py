"""Files as Windows and word processors save them give the same result as clean ones."""

import codecs
import re
import sys

import pytest

from harness.errors import CouldNotTell
from harness.gherkin.project import ignored_settings
from harness.textfiles import decode_file, read_text
from tests.projects import ROOT, Project
from tests.reading.support import BALM, SEED, feature, own_steps

SAVED = {
    "clean": lambda text: text.encode(),
    "mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "two marks": lambda text: codecs.BOM_UTF8 * 2 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: re.sub(r"(?m)^ +", "\t", text).replace(" = ", "\t=\t").encode(),
}
TYPED = {
    "curly": lambda text: re.sub(r'"(.*?)"', "\u201c\\1\u201d", text).replace("'", "\u2019"),
    "no-break": lambda text: text.replace(" ", "\u00a0"),
    "doubled": lambda text: text.replace(" ", "  "),
    "tabbed": lambda text: text.replace(" ", "\t"),
    "invisible": lambda text: text.replace("\n", "\u200b\n\u200b"),
    "case": lambda text: text.replace("HP", "hp").replace("Given I use", "given i USE").replace("And", "AND"),
}


@pytest.mark.parametrize("command", ["behave", "mud-harness"])
def test_a_feature_gives_one_result_however_it_was_saved_or_typed(tmp_path, command):
    project = Project(tmp_path / "Zo\u00eb's t\u00e9sts (1)")
    folder = project.path / "features" / "d\u00e9j\u00e0 vu"
    folder.mkdir()
    # The last value is wrong, so that a step that was lost would show as a pass.
    text = feature(f'{BALM}And after "1" turns I have a current HP of "99"', name="Zo\u00eb:NAME")
    for name, save in SAVED.items():
        (folder / f"{name}.feature").write_bytes(save(text.replace("NAME", name)))
    for name, retype in TYPED.items():
        (folder / f"{name}.feature").write_bytes(retype(text).replace("NAME", name).encode())
    result = project.behave() if command == "behave" else project.cli("run")
    assert result.code == 1, result
    assert {
        name: (timeline.message.partition(".")[0], timeline.steps[-1].line)
        for name, timeline in project.timelines().items()
    } == {f"Zo\u00eb:{name}": ("HP after turn 2 is 20, expected 99", 11) for name in SAVED | TYPED}


@pytest.mark.parametrize("form", ["mark", "utf-16", "cp1252", "cr", "tabs"])
def test_settings_profile_and_fixture_are_read_however_they_were_saved(project, form):
    files = {
        "behave.ini": "[behave]\npaths = features\n[behave.userdata]\nprofile = Zo\u00eb 1.toml\n",
        "Zo\u00eb 1.toml": 'extends = "reference"\n[invariants.sane]\n  vitals = "hp < 20"  # Zo\u00eb\n',
        "fixtures/minimal.sql": (ROOT / "fixtures/minimal.sql").read_text()
        + "CREATE TABLE t (a TEXT);\n  INSERT INTO t VALUES ('Zo\u00eb');\n",
    }
    for name, text in files.items():
        (project.path / name).write_bytes(SAVED[form](text))
    query = 'And the query "SELECT a FROM t" returns "Zo\u00eb"\n'
    project.scenarios({"fixture": BALM + query, "profile": f'{BALM}And I wait "1" turns'})
    for run in (project.behave, lambda: project.cli("run")):
        result = run()
        verdicts = {name: timeline.verdict for name, timeline in project.timelines().items()}
        assert verdicts == {"fixture": "passed", "profile": "failed"}, result
        assert "sane" in project.timelines()["profile"].message


@pytest.mark.parametrize(
    ("text", "words"),
    [("paths = features\n", "behave.ini"), ("[behave.userdata]\ndatabase = a%20b\n", 'Write it as "%%"')],
)
def test_a_broken_behave_ini_is_named(project, text, words):
    project.write("behave.ini", text)
    for result, code in ((project.run([sys.executable, "-m", "behave"]), 1), (project.cli("lint"), 2)):
        assert result.code == code and words in result.out and "Traceback" not in result.out, result


def test_a_setting_in_the_wrong_section_is_refused(project):
    project.write("behave.ini", "[behave]\npaths = features\nprofile = a\n[Behave.Userdata]\nseed = 2\n")
    project.write("features/a.feature", feature(SEED))
    result = project.behave()
    assert result.code == 1, result
    assert "behave.ini:3: Under [behave], profile would be ignored. Put it under" in result.out
    assert "behave.ini:5: Under [Behave.Userdata], seed would be ignored." in result.out


def test_other_programs_do_not_pay_for_reading_behave_ini(project):
    listing = "import sys; print([name for name in sys.modules if name.startswith(('harness', 'behave'))])"
    assert project.run([sys.executable, "-c", listing, "behave"]).out == "[]\n"


def test_a_line_that_continues_a_value_is_no_setting(tmp_path):
    (tmp_path / "behave.ini").write_text("[DEFAULT]\nseed = 1\n[behave]\nname = a\n  seed: b\n\nClock = c\n")
    assert [(each.line, each.text[:21]) for each in ignored_settings(tmp_path)] == [
        (7, "Under [behave], Clock")
    ]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), ("", "utf-16-le"), ("", "utf-16-be")]
    + [("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")],
)
@pytest.mark.parametrize(
    "text",
    [
        "x \x1b\x01\x1b\u00e9\0\0\0",
        "# coding: cp1252\nZo\u00eb\n",
        "a = '\x1b[31m\u00a4\u00a7\u00d7\x1b[0m'\n",
        "x = \u00c0\u00c9\u00ce\u00d5\u00dc\n",
    ],
)
def test_text_that_is_no_prose_is_read_and_written_back_as_it_was(tmp_path, text, mark, encoding):
    (tmp_path / "file").write_bytes(data := (mark + text).encode(encoding))
    decoded = decode_file(tmp_path / "file")
    assert (decoded.text, decoded.encode(text)) == (text, data)


@pytest.mark.parametrize("data", ["\u3001\u3042".encode("shift_jis"), codecs.BOM_UTF8 + b"caf\xe9"])
def test_a_file_in_another_encoding_is_refused(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(CouldNotTell, match=r"Save it (all )?as UTF-8"):
        read_text(tmp_path / "file")


def test_a_file_in_two_encodings_is_refused_with_the_line(tmp_path):
    file = tmp_path / "mixed.feature"
    file.write_bytes("caf\u00e9\n".encode("cp1252") + "Zo\u00eb\n".encode())
    with pytest.raises(CouldNotTell, match="mixes encodings: line 2 is UTF-8"):
        read_text(file)


def test_a_dash_in_a_number_is_a_minus(project):
    steps = BALM.replace(
        "And the server", 'And I give the character a permanent bless effect of "\u20132"\nAnd the server'
    )
    project.scenarios(
        {
            "passes": f'{steps}And I have a current HP of at least "\u22121"',
            "fails": f'{steps}And after "1" turns my HP has changed by "\u20132"',
        }
    )
    result = project.behave()
    verdicts = {name: timeline.verdict for name, timeline in project.timelines().items()}
    assert verdicts == {"passes": "passed", "fails": "failed"}, result


def test_own_steps_neither_clash_with_nor_capture_longer_ones(project):
    own_steps(
        project,
        """
        @step('I log on as "{name}" with a bow')
        def with_bow(context, name):
            print(f"bow for <{name}>")

        @step('I set the server setting "{name}"')
        def shorter(context, name):
            raise AssertionError(f"captured {name}")
        """,
    )
    steps = [
        SEED,
        'And I set the server setting "round_seconds" to "2"',
        'And I log on as "Ann" with a bow',
        "And I log\u00a0on  as \u201cAnn  O\u2019Dea\u201d with a bow",
    ]
    project.write("features/a.feature", feature("\n".join(steps)))
    result = project.behave("--no-capture")
    assert result.code == 0, result
    assert re.findall("bow for <(.*)>", result.out) == ["Ann", "Ann  O\u2019Dea"]


@pytest.mark.parametrize(
    ("encoding", "word"), [("windows-1251", "\u043f\u0438\u0440"), ("Shift_JIS", "\u5263")]
)
def test_a_feature_is_read_in_the_encoding_that_it_declares(tmp_path, encoding, word):
    text = f"# language: en\n# encoding: {encoding}\nFeature: {word}\n"
    for saved_as in (encoding, "utf-8"):
        (tmp_path / "a.feature").write_bytes(text.encode(saved_as))
        assert read_text(tmp_path / "a.feature") == text

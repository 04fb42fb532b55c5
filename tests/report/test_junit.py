from xml.etree import ElementTree

from harness.report.junit import junit
from harness.report.runs import RunFolder
from tests.report.timelines import awkward, balm, finished_run, not_passed


def parsed(project, timelines):
    return ElementTree.parse(finished_run(project, timelines) / "junit.xml").getroot()


def test_each_verdict_has_its_element_and_is_counted(tmp_path):
    timelines = [
        balm("Wrong"),
        balm("Right", "features/balm.feature:20", fails=False),
        not_passed("Never ready", "could not tell", "No ready line."),
        not_passed("Old bug", "passed", "HP is 3.", known_bug=True),
    ]
    root = parsed(tmp_path, timelines)
    found = {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}
    assert found == {"Wrong": ["failure"], "Right": [], "Never ready": ["error"], "Old bug": ["skipped"]}
    counts = [
        [element.get(key) for key in ("tests", "failures", "errors", "skipped")] for element in (root, *root)
    ]
    assert counts == [["4", "1", "1", "1"], ["2", "1", "0", "0"], ["2", "0", "1", "1"]]


def test_a_failure_carries_its_table_and_how_to_rerun_it(tmp_path):
    failure = parsed(tmp_path, [balm()]).find(".//failure")
    assert failure.get("message") == "HP after turn 3 is 22, expected 20. It was 20 one turn earlier."
    assert failure.text == f"{balm().message}\n\nRerun:  behave features/balm.feature:5 -D seed=1"


def test_markup_stays_text_and_control_bytes_are_spelled_out(tmp_path):
    case = parsed(tmp_path, [awkward()]).find(".//testcase")
    shown = (
        "<b>x</b> </script><!-- ]]> &amp; O'Brien\"; -- {port} "
        + r"\x00\x07\x1b[2J\x9b \xff \ud800 \uffff Zoë 🐉"
    )
    assert case.get("name") == case[0].text == shown


def test_every_character_there_is_leaves_the_xml_valid(tmp_path):
    run = RunFolder.create(tmp_path)
    run.add(not_passed("All", "failed", "".join(map(chr, range(0x10000))) + "end"))
    root = ElementTree.fromstring("".join(junit(run.entries())).encode())
    assert root.find(".//failure").text.endswith("end")


def test_an_empty_run_has_no_tests(tmp_path):
    assert parsed(tmp_path, []).get("tests") == "0"


def test_namesakes_get_names_of_their_own(tmp_path):
    places = {"a.feature:3": "Heal", "a.feature:9": "Heal", "b.feature:3": "Heal", "b.feature:9": "Heal (2)"}
    root = parsed(tmp_path, [balm(name, place) for place, name in places.items()])
    assert [case.get("name") for case in root.iter("testcase")] == [
        "Heal",
        "Heal (3)",
        "Heal (4)",
        "Heal (2)",
    ]

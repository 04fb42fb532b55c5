import re

from tests.projects import BALM_START


def verdicts(result, scenario):
    """{step's text: {kind: [changes]}}"""
    part = result.out.partition(f"{scenario} (")[2].partition("\n\n")[0]
    steps = re.findall(r"^  line \d+: (.*)((?:\n    .*)+)", part, re.MULTILINE)
    return {
        text: {kind: changes.split(", ") for kind, changes in re.findall(r"    (.+?): +(.*)", lines)}
        for text, lines in steps
    }


def test_a_balm_at_full_hp_goes_unnoticed(project):
    full = BALM_START.replace('And I set the character\'s current HP to "1"\n', "")
    project.scenarios({"Full": full + 'Then after "2" turns I have a current HP of "30"'})
    result = project.cli("mutate")
    balm = 'I give the character a balm effect of "20" for "3" turns'
    assert result.code == 1, result
    assert verdicts(result, "Full") == {
        'I use the "minimal" database': {"no evidence": ["dropped"]},
        'I add player and character "Ann"': {"no evidence": ["dropped"]},
        balm: {"UNNOTICED": ["dropped", "20 -> 21", "20 -> 10", "3 -> 4", "3 -> 1"]},
    }
    assert f"Steps of which no change was noticed:\n  features/test.feature:6  {balm}" in result.out


def test_the_founding_scenarios_notice_a_dropped_balm_and_another_hp(project):
    project.copy_feature()
    result = project.cli("mutate", "features/balm.feature")
    for scenario in ("Balm limited by duration", "Balm limited by amount"):
        *_, hp, balm = verdicts(result, scenario).items()
        assert hp == (
            'I set the character\'s current HP to "1"',
            {"noticed": ["dropped", "1 -> 2", "1 -> 0"]},
        )
        assert "balm" in balm[0] and "dropped" in balm[1]["noticed"]


def test_a_scenario_in_which_every_step_matters_exits_with_0(project):
    steps = BALM_START.replace('And I give the character a balm effect of "20" for "3" turns\n', "")
    project.scenarios({"Wounded": steps + 'Then I have a current HP of "1"'})
    result = project.cli("mutate")
    assert result.code == 0 and result.out.endswith(
        "3 changes noticed, 0 unnoticed, 2 with no evidence.\n"
    ), result


def test_rows_and_cells_of_a_table_are_changed_and_a_logged_error_is_no_evidence(project):
    steps = """\
        Given I use the "minimal" database
        And I add player and character "Ann"
        And I add these rows to the "PlayerEffects" table:
          | PlayerID | EffectSlot | EffectID | Amount | Duration |
          | {Ann.id} | 1          | 87       | 0      | 0        |
          | {Ann.id} | 9          | 20       | 0      | 0        |
        And the server is started
        When I log on as "Ann"
        And I enter the game
        Then I have a current HP of "30"
        """
    project.scenarios({"Rows": steps})
    rows = verdicts(project.cli("mutate"), "Rows")['I add these rows to the "PlayerEffects" table:']
    assert rows["noticed"] == ["row 2 Amount 0 -> 1"]
    assert rows["no evidence"] == ["row 1 EffectSlot 1 -> 0", "row 1 EffectID 87 -> 88"]  # 88 needs a caster
    assert "row 2 dropped" in rows["UNNOTICED"]


def test_a_scenario_that_asserts_nothing_is_listed_but_not_one_whose_own_step_asserts(project):
    project.write(
        "steps/own.py",
        """\
        from behave import then

        @then("I am half healed")
        def half_healed(context):
            assert context.player.vital("hp") == 16
        """,
    )
    project.scenarios(
        {"Idle": BALM_START + 'And I wait "2" turns', "Own": BALM_START + "Then I am half healed"}
    )
    result = project.cli("mutate")
    assert result.code == 1, result
    assert result.out.endswith("Scenarios that assert nothing:\n  Idle (features/test.feature:3)\n")
    assert "dropped" in verdicts(result, "Own")['I set the character\'s current HP to "1"']["noticed"]


def test_a_scenario_that_fails_unchanged_is_reported_and_not_counted(project):
    project.scenarios({"Wrong": BALM_START + 'Then I have a current HP of "17"'})
    result = project.cli("mutate")
    assert result.code == 2, result
    assert "does not pass unchanged: HP after turn 0 is 16, expected 17" in result.out
    assert "0 changes noticed" in result.out

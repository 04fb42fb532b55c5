from tests.refserver.support import FRAME_END, hp_changes, turns_with

NO_ROUND = 3600


def play(server, *effects, commands=(), turns=6, **columns):
    server.add("Ann", *effects, **columns)
    server.start()
    return server.enter("Ann", *commands).frames(turns)


def hp(frames):
    return [frame.hp for frame in frames]


def test_the_third_round_restores_stamina_only_at_full_hp(server):
    frames = play(server, hits=28, stamLeft=1, mana=0, manaMax=5)
    assert [(frame.hp, frame.stamina, frame.mana) for frame in frames[1::2]] == [
        (28, 1, 0),
        (29, 1, 1),
        (30, 2, 2),
    ]


def test_resting_adds_one_a_round_until_another_command(server):
    frames = play(server, commands=["rest", "rest", "rest", "n"], hits=1)
    assert hp(frames) == [1, 2, 4, 5, 5, 6]
    assert turns_with(frames, "You are no longer resting.") == [4]


def test_meditating_doubles_resting(server):
    assert hp(play(server, commands=["meditate"], hits=1, turns=4)) == [1, 3, 6, 8]


def test_resting_waits_until_the_last_damage_is_four_rounds_old(server):
    frames = play(server, ("Venom", 1, 5), commands=["n", "rest"], hits=10, turns=7)
    assert hp(frames) == [10, 9, 10, 10, 10, 12, 13]


def test_poison_bites_after_regeneration_and_fades(server):
    frames = play(server, ("Naphtha", 2, 1), hits=10, turns=9)
    assert hp(frames) == [10, 10, 9, 9, 9, 9, 9, 9, 10]
    assert turns_with(frames, "You shiver as the poison runs its course.") == [5]


def test_damage_kills_and_rest_resurrects(server):
    frames = play(server, ("Acid", 9, 2), commands=["n", "n", "rest"], hits=5, turns=4)
    assert [(frame.hp, frame.stamina) for frame in frames] == [(5, 10), (0, 0), (0, 0), (1, 1)]
    assert frames[1].messages[-2:] == ["You have died from acid.", "You have been slain!"]
    assert "You are dead, you can either wait to be resurrected or rest." in frames[2].messages
    assert hp_changes(server.stop(), "Ann")[:2] == [("acid", -5), ("resurrection", 1)]


def test_a_character_loaded_with_no_hp_is_alive(server):
    assert hp(play(server, hits=0, turns=3)) == [0, 0, 1]


def test_stun_discards_input_for_its_rounds(server):
    frames = play(server, ("Permanent_Strength", 1, 9), commands=["rest", "look"], hits=1)
    assert [" You are stunned!" in frame.raw for frame in frames[1:]] == [True, True, True, False, False]
    assert hp(frames) == [1, 1, 2, 2, 2, 3]


def test_quitting_is_refused_soon_after_damage(server):
    frames = play(server, ("Acid", 1, 2), commands=["n", "quit"], turns=3)
    assert turns_with(frames, "You must wait three rounds after taking damage to quit.") == [2]


def test_hide_in_shadows_outlasts_its_duration(server):
    server.add("Ann", ("Hide_in_Shadows", 1, 1), ("Bless", 1, -1), ("Wine", 1, 1))
    server.start()
    ann = server.enter("Ann")
    ann.frames(3)
    assert ann.ask("show effects")[1:] == [
        "1. Bless (1) [permanent]",
        "2. Hide in Shadows (1) [00:00:00]",
        "Total = 2",
    ]


def test_hidden_stats_land_twice_and_are_undone_once(server):
    effects = [(name, 4, 1) for name in ("Bless", "Protection_from_Acid", "Resist_Death", "Barkskin")]
    server.add("Ann", *effects)
    server.start()
    ann = server.enter("Ann", "show stats")
    before = ann.frames(3)[1].messages
    after = ann.ask("show stats")
    assert before[2].startswith("Strength: 12 (+4)  Dexterity: 12 (+4)")
    assert after[2].startswith("Strength: 12 (+4)  Dexterity: 12 (+0)")
    assert before[4:] == [
        "Armour class: 6  Shielding: 8  Poison: 0",
        "Regeneration: hits +8, mana +8, stamina +8",
        "Resistances: acid +1, death +2",
        "Protections: acid +8",
    ]
    assert after[4:] == [
        "Armour class: 10  Shielding: 4  Poison: 0",
        "Regeneration: hits +4, mana +4, stamina +4",
        "Resistances: death +2",
        "Protections: acid +4, death -1",
    ]


def test_a_free_command_gets_a_frame_at_once_and_a_full_round_one_does_not(server):
    server.add("Ann", ("Silence", 1, 5))
    server.start(NO_ROUND)
    ann = server.enter("Ann", "n", "say hello", "look")
    assert [frame.messages for frame in ann.frames(3)] == [
        [],
        ["You have been silenced and are unable to speak."],
        ["You are in the meadow, at 41, 33."],
    ]


def test_moves_run_one_a_round_once_the_snare_is_gone(server):
    server.add("Ann", ("Ensnare", 1, 1))
    server.start()
    ann = server.enter("Ann", "w", "n", "se", "e")
    assert turns_with(ann.frames(5), "You are ensnared and cannot move!") == [0, 1]
    assert ann.ask("look")[-1] == "You are in the meadow, at 43, 33."


def test_fear_moves_the_character_and_drops_its_commands(server):
    server.add("Ann", ("Fear", 1, 1))
    server.start()
    ann = server.enter("Ann", "drink balm")
    ann.until(f"{FRAME_END} You are scared!")
    assert ann.frame().messages == ["The Fear spell has worn off."]
    assert "41, 33" not in ann.ask("look")[-1]


def test_only_those_nearby_see_a_drink(server):
    server.add("Ann", hits=1)
    server.add("Bob")
    server.add("Far", xCord=45)
    server.start()
    bob, far = server.enter("Bob"), server.enter("Far")
    bob.frame(), far.frame()
    assert hp(server.enter("Ann", "drink balm").frames(4)) == [1, 16, 19, 22]
    bob.until("Ann_name drinks a bottle of balm.")
    far.send("look")
    assert "Ann_name" not in far.until("You are in the meadow")


def test_a_dead_handler_logs_an_error_and_deals_no_damage(server):
    server.add("Ann", ("Acid", 4, 4))
    server.start(fault="dead-handler")
    assert hp(server.enter("Ann").frames(3)) == [30, 30, 30]
    assert "{Exception} No handler for the tick of Acid on Ann_name." in server.stop()

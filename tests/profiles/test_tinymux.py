import shutil

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game import Game
from tests.profiles.games import listening, needs
from tests.projects import ROOT

pytestmark = needs("tinymux")


@pytest.fixture
def harbour(tmp_path):
    shutil.copytree(ROOT / "examples/tinymux/fixtures", tmp_path / "fixtures")
    (tmp_path / "game.toml").write_text('extends = "tinymux"\nseeding.fields = ["description", "mood", "va"]')
    game = Game("game.toml", project=tmp_path)
    game.use_fixture("harbour")
    yield game
    game.close()


def test_it_listens_on_the_loopback_only(tmp_path):
    with Game("tinymux", project=tmp_path) as game:
        game.start()
        assert listening(game) == ["127.0.0.1"]


def test_a_wrong_password_is_refused(harbour):
    harbour.add_character("Ann")
    harbour.start()
    with pytest.raises(Failed, match="Either that player does not exist"):
        harbour.log_on(password="not-the-one")


def test_fields_reach_the_game_and_are_read_before_and_after_a_save(harbour):
    fields = {"description": 'A "café" \\ sign', "mood": "grim", "va": "first", "pennies": 7}
    harbour.add_character("Ann Lee", fields)
    harbour.add_admin()
    harbour.start()
    ann = harbour.log_on()
    ann.type("think [get(me/desc)]|[v(mood)]|%va|[money(me)]")
    ann.expect_text('A "café" \\ sign|grim|first|7')
    for field, value in fields.items():
        harbour.expect_saved(field, value)
    harbour.admin().type("&mood *Ann Lee=glad")
    harbour.expect_saved("mood", "grim")
    harbour.admin().type("@dump")
    for field, value in (fields | {"mood": "glad"}).items():
        harbour.expect_saved(field, value)


def test_a_carried_thing_leaves_its_room_and_the_rest_stay(harbour):
    harbour.add_character("Bob")
    harbour.add_character("Ann")
    harbour.add_item("bell")
    harbour.add_item("#12")
    harbour.start()
    ann = harbour.log_on("Ann")
    ann.type("think <[iter(lcon(me),name(##))]> <[iter(lcon(here),name(##))]>")
    ann.expect_text("<spade bell> <Ann Bob>")
    harbour.expect_no_log("OBJ/DAMAG")  # The game mends a broken chain as it starts, and logs this.


def test_it_reloads_twice_running(harbour):
    harbour.add_character("Ann")
    harbour.add_admin()
    harbour.start()
    ann = harbour.log_on()
    harbour.reload()
    harbour.reload()
    ann.type("think restarts: [restarts()]")
    ann.expect_text("restarts: 2")


@pytest.mark.soak
def test_an_idle_player_stays_on(harbour):
    harbour.add_character("Ann")
    harbour.start()
    ann = harbour.log_on()
    harbour.wait(3800)
    ann.type("score")
    ann.expect_text("150 Pennies")


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        (lambda game: game.set_room("Cellar"), 'has no room "Cellar"'),
        (lambda game: game.set_room("bell"), 'has no room "bell"'),
        (lambda game: game.add_item("oar"), 'has no thing "oar"'),
        (lambda game: [game.add_item("bell"), game.add_item("11")], "cannot be carried twice"),
        (lambda game: game.set_field("pennies", "many"), 'whole number, not "many"'),
        (lambda game: game.add_character("wizard"), 'already has a player "wizard"'),
    ],
)
def test_what_cannot_be_seeded_is_named(harbour, seed, message):
    harbour.add_character("Ann")
    seed(harbour)
    with pytest.raises(CouldNotTell, match=message):
        harbour.start()


def test_a_world_that_is_cut_short_is_refused(harbour, tmp_path):
    world = tmp_path / "fixtures/harbour/data/netmux.db"
    world.write_text(world.read_text()[:500])
    harbour.add_character("Ann")
    with pytest.raises(CouldNotTell, match="no whole TinyMUX flatfile"):
        harbour.start()


def test_a_player_who_was_never_saved_has_no_saved_field(harbour):
    harbour.start()
    harbour.player("Dan").create_account("Dan")
    with pytest.raises(CouldNotTell, match='no saved player "Dan"'):
        harbour.expect_saved("pennies", 150, character="Dan")


@pytest.mark.soak
def test_it_always_ends_on_sigterm(tmp_path):
    """It hangs about once in 80 stops if its helper process obeys SIGTERM too."""
    for _ in range(400):
        with Game("tinymux", project=tmp_path) as game:
            game.start()
            game.player("Dan").create_account("Dan")
            game.stop()

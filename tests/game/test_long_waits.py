"""Turns of 5 s in a game whose only timer comes once an hour. The server need not hear of each."""

import os
import signal

import pytest

from harness.clock.sidecar import Sidecar
from harness.errors import CouldNotTell, Failed
from harness.game.game import world_of
from harness.timeline import SECOND

HOURLY = ("--round", "3600", "--latency", "2")


@pytest.fixture
def game(toy, request):
    game = toy(*HOURLY, vitals="only_on_change = true", turn=getattr(request, "param", ""))
    game.log_on("Ann").enter_game()
    return game


@pytest.fixture
def ann(game):
    return game.player("Ann")


@pytest.fixture
def requests(monkeypatch):
    asked, ask = [], Sidecar.ask
    monkeypatch.setattr(Sidecar, "ask", lambda self, request: asked.append(request) or ask(self, request))
    return asked


def logged_at(game):
    return [line.at / SECOND for line in world_of(game).timeline.log if line.text == "ping"]


@pytest.mark.parametrize("span", [(2160,), (3, "hours")])
@pytest.mark.parametrize("waiter", ["game", "ann"])
def test_the_server_is_asked_for_each_timer_and_not_for_each_turn(request, game, requests, waiter, span):
    request.getfixturevalue(waiter).wait(*span)
    assert len(requests) < 100
    turns = world_of(game).timeline.visits[0].turns
    assert [turn.vitals["hp"] for turn in turns[:2160]] == [10] * 720 + [11] * 720 + [12] * 720


def test_a_command_after_the_wait_finds_the_server_at_the_same_time(game, ann):
    ann.wait(100)
    sent_at = world_of(game).now / SECOND
    ann.type("log ping|")
    game.wait(1)
    assert logged_at(game) == [pytest.approx(sent_at + 2, abs=0.01)]


def test_so_does_one_after_a_wait_that_failed(game, ann, monkeypatch):
    def fail_late(turn, *_):
        if turn.number == 50:
            raise Failed("planted")

    monkeypatch.setattr(world_of(game).invariants, "check_turn", fail_late)
    with pytest.raises(Failed, match="planted"):
        ann.wait(100)
    sent_at = world_of(game).now / SECOND
    ann.type("log ping|")
    game.wait(1)
    assert logged_at(game) == [pytest.approx(sent_at + 2, abs=0.01)]


@pytest.mark.parametrize("game", ["keep_alive = { send = 'log ping|', seconds = 100 }"], indirect=True)
def test_so_does_a_keep_alive_within_it(game, ann):
    ann.wait(70)
    assert logged_at(game) == pytest.approx([102, 202, 302], abs=0.01)


def test_a_death_within_it_closes_the_connections(game, ann, monkeypatch):
    world = world_of(game)

    def kill_late(turn, *_):
        if turn.number == 50:
            os.kill(pid, signal.SIGKILL)
            assert world.server.death(suspected=True)

    [pid] = world.server.clock.processes()
    monkeypatch.setattr(world.invariants, "check_turn", kill_late)
    game.allow_crash()
    with pytest.raises(Failed, match=r"was closed on turn 5\d\. The server was killed by SIGKILL, before"):
        ann.wait(100)


def test_the_servers_own_wait_names_a_death_that_came_early(game, ann):
    game.allow_crash()
    ann.type("crash")
    with pytest.raises(
        CouldNotTell, match="the server exited with status 3, before the step that expects it"
    ):
        game.wait(5)


@pytest.mark.parametrize("again", range(5))
def test_an_orderly_exit_with_nobody_on_is_known_at_once(game, ann, again):
    """Known only at the next look, it would make two runs differ."""
    ann.type("retire")
    ann.expect_text("In a minute.")
    ann.drop_connection()
    server = world_of(game).server
    server.clock.advance(server.clock.now + 100 * SECOND, [])
    assert server.death() == "exited with status 0"

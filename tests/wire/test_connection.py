import asyncio
import select
import socket
import ssl
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pexpect
import pytest
import telnetlib3
import trustme

from harness import limits
from harness.errors import CouldNotTell, Failed
from harness.wire import Connection, read_capture, replay, write_capture
from tests.wire.support import GMCP_VITALS, OPEN_ENDED, profile, story, vital


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(20)
        yield listening


@pytest.fixture
def connect(listener):
    opened = []

    def open_pair(profile, **options):
        opened.append(Connection(*listener.getsockname(), profile, **options))
        opened.append(listener.accept()[0])
        opened[-1].settimeout(20)
        return opened[-2:]

    yield open_pair
    for end in opened:
        end.close()


def drain_until(connection, done):
    events = []
    while not done(events):
        assert select.select([connection], [], [], 20)[0], f"nothing came after {events}"
        connection.drain()
        events += connection.take()
    return events


def test_a_closed_port_refuses():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionRefusedError):
            Connection(*reserved.getsockname(), profile())


def test_lines_end_in_crlf_and_bytes_are_counted_as_on_the_socket(connect):
    client, server = connect(profile(encoding="latin-1"))
    client.drain()
    client.send_line("ÿ")
    server.sendall(b"\xff\xfb\x01HP: 1/2> ")
    assert vital(drain_until(client, vital)) == [1]
    assert server.makefile("rb").read(7) == b"\xff\xff\r\n\xff\xfd\x01"
    assert (client.bytes_sent, client.bytes_received) == (7, 12)


def test_flush_releases_a_held_reading(connect):
    client, server = connect(profile(OPEN_ENDED))
    server.sendall(b"HP: 16")
    assert story(drain_until(client, lambda _: client.bytes_received == 6)) == ["HP: 16"]
    client.flush()
    assert vital(client.take()) == [16]


@pytest.mark.parametrize("reset", [False, True])
def test_the_servers_last_words_come_before_the_close(connect, reset):
    client, server = connect(profile())
    server.sendall(b"Bye.")
    server.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", reset, 0))
    server.close()
    client.send_line("too late")
    assert story(drain_until(client, lambda _: client.closed)) == ["Bye."]
    with pytest.raises(Failed, match="connection to the server is closed"):
        client.send_line("look")


def test_the_server_can_tell_a_close_from_a_reset(connect):
    client, server = connect(profile())
    client.close()
    client.close()
    assert server.recv(1) == b""
    client, server = connect(profile())
    client.close(reset=True)
    with pytest.raises(ConnectionResetError):
        server.recv(1)


def test_what_the_socket_had_no_room_for_is_sent_later(connect):
    client, server = connect(profile())
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
    client.send_line("x" * 2 * limits.MIB)
    assert client.bytes_sent < 2 * limits.MIB
    received = bytearray()
    while not received.endswith(b"\n"):
        received += server.recv(limits.MIB)
        client.drain()
    assert len(received) == client.bytes_sent == 2 * limits.MIB + 2


def test_a_server_that_never_reads_does_not_block_the_sender(connect):
    client, _ = connect(profile())
    with pytest.raises(CouldNotTell, match="not reading"):
        for _ in range(100):
            client.send_line("x" * limits.MIB)


def test_a_gigabyte_without_a_prompt_is_refused_and_cut_off(connect):
    client, server = connect(profile())

    def flood():
        with suppress(OSError):
            for _ in range(1024):
                server.sendall((b"x" * 63 + b"\n") * 16384)

    with ThreadPoolExecutor() as pool:
        pool.submit(flood)
        with pytest.raises(CouldNotTell, match="8 MiB in one turn"):
            drain_until(client, vital)
        assert client.closed
        client.close()
    assert client.bytes_received < 9 * limits.MIB


def test_pexpects_expect_sees_plain_text(connect):
    client, server = connect(profile())
    server.sendall(b"\xff\xf1Zo\xc3\xab \x1b[1mwaves")
    assert client.expect("Zoë waves") == 0
    assert client.expect(["more", pexpect.TIMEOUT], timeout=0) == 1
    server.close()
    assert client.expect(["more", pexpect.EOF]) == 1


def test_a_recording_replays_to_the_same_events_and_holds_no_password(connect, tmp_path):
    client, server = connect(profile(), record=True)
    client.send_line("secret")
    server.sendall(b"Hi\xff\xf9HP: 1/2> ")
    live = drain_until(client, vital)
    write_capture(tmp_path / "capture.jsonl", client.recorded)
    assert story(event for _, event in replay(read_capture(tmp_path / "capture.jsonl"), profile())) == story(
        live
    )
    assert b"secret".hex() not in (tmp_path / "capture.jsonl").read_text()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("game.test").configure_cert(context)
    path = tmp_path_factory.mktemp("tls") / "ca.pem"
    authority.cert_pem.write_to_path(path)
    return context, str(path)


def talk_over_tls(connect, context, **keys):
    def serve():
        with context.wrap_socket(server, server_side=True) as secure:
            secure.sendall(b"You said " + secure.recv(99))

    # The server does nothing until the client has been made and has sent its line.
    client, server = connect(profile(tls=True, **keys))
    client.send_line("hi")
    with ThreadPoolExecutor() as pool, closing(client):
        pool.submit(serve)
        return client, story(drain_until(client, lambda _: client.closed))


def test_tls_with_a_trusted_certificate_counts_ciphertext(connect, certificate):
    context, authority = certificate
    client, told = talk_over_tls(connect, context, tls_ca=authority, tls_name="game.test")
    assert told == ["You said hi\n"]
    assert min(client.bytes_sent, client.bytes_received) > 200


def test_a_home_made_authority_is_trusted_where_python_is_strict(connect, tmp_path, monkeypatch):
    def openssl(words):
        subprocess.run(["openssl", *words.split()], cwd=tmp_path, check=True, capture_output=True)

    def strict_context(**keys):  # as from Python 3.13 on
        context = usual_context(**keys)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    new_key = "req -newkey rsa:2048 -nodes"
    openssl(f"{new_key} -x509 -subj /CN=home -keyout ca.key -out ca.pem")
    openssl(f"{new_key} -subj /CN=game.test -keyout game.key -out game.csr")
    openssl("x509 -req -in game.csr -CA ca.pem -CAkey ca.key -set_serial 1 -out game.pem")
    context, usual_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context
    context.load_cert_chain(tmp_path / "game.pem", tmp_path / "game.key")
    monkeypatch.setattr(ssl, "create_default_context", strict_context)
    _, told = talk_over_tls(connect, context, tls_ca=str(tmp_path / "ca.pem"), tls_name="game.test")
    assert told == ["You said hi\n"]


def test_tls_refuses_an_unknown_authority_or_the_wrong_name_unless_told_not_to(connect, certificate):
    context, authority = certificate
    for keys in ({"tls_name": "game.test"}, {"tls_ca": authority}):
        with pytest.raises(CouldNotTell, match=r"certificate was refused: .*tls_verify = false"):
            talk_over_tls(connect, context, **keys)
    assert talk_over_tls(connect, context, tls_verify=False)[1] == ["You said hi\n"]


@pytest.mark.parametrize("banner", [b"Welcome to a plain port.\r\n", b""])
def test_tls_to_a_plain_port_names_the_way_out(connect, banner):
    client, server = connect(profile(tls=True, tls_verify=False))
    server.sendall(banner)
    server.shutdown(socket.SHUT_WR)
    with pytest.raises(CouldNotTell, match="tls = false"):
        drain_until(client, lambda _: client.closed)


def test_a_missing_authority_file_is_named(connect, tmp_path):
    with pytest.raises(CouldNotTell, match=r"tls_ca, .*gone\.pem: No such file"):
        connect(profile(tls=True, tls_ca=str(tmp_path / "gone.pem")))


def test_telnetlib3_and_we_understand_each_other():
    learnt = {}

    async def shell(reader, writer):
        writer.iac(telnetlib3.WILL, telnetlib3.GMCP)
        writer.write("Name? ")
        learnt["name"] = (await reader.readline()).strip()
        learnt.update({key: writer.get_extra_info(key) for key in ("TERM", "cols", "rows")})
        writer.write("Hello, Zoë.\r\n")
        writer.send_gmcp("Char.Vitals", {"hp": 16, "max_hp": 30})

    def play(port):
        with closing(Connection("127.0.0.1", port, profile(gmcp=GMCP_VITALS, columns=99))) as client:
            client.expect(r"Name\? ")
            client.send_line("Ann")
            return story(drain_until(client, vital))

    async def main():
        server = await telnetlib3.create_server("127.0.0.1", 0, shell=shell, force_binary=True)
        try:
            return await asyncio.to_thread(play, server.sockets[0].getsockname()[1])
        finally:
            server.close()

    told = asyncio.run(main())
    assert learnt == {"name": "Ann", "TERM": "ansi", "cols": 99, "rows": 25}
    assert any("Hello, Zoë.\n" in event for event in told if isinstance(event, str))
    assert vital(told) == [16]

#!/usr/bin/env escript
%% A process for each player, which sends itself the rounds.
-mode(compile).

main(Arguments) ->
    Port = list_to_integer(lists:last(Arguments)),
    %% Looking up a name starts a helper program, which kills a worker of its own.
    {ok, Address} = inet:getaddr("localhost", inet),
    Options = [{ip, Address}, {packet, line}, {active, false}, {reuseaddr, true}],
    {ok, Listener} = gen_tcp:listen(Port, Options),
    io:format("Listening on ~b~n", [Port]),
    accept(Listener).

accept(Listener) ->
    {ok, Socket} = gen_tcp:accept(Listener),
    spawn(fun() -> accept(Listener) end),
    [ask(Socket, Question) || Question <- ["Name: ", "Password: ", "Command: "]],
    inet:setopts(Socket, [{active, true}]),
    timer:send_interval(5000, round),
    play(Socket, "", 10, false),
    timer:sleep(infinity).

ask(Socket, Question) ->
    gen_tcp:send(Socket, Question),
    gen_tcp:recv(Socket, 0).

play(Socket, Text, Hp, Rolling) ->
    gen_tcp:send(Socket, io_lib:format("~sHP: ~b/30> ", [Text, Hp])),
    receive
        {tcp, _, Line} ->
            play(Socket, ["You typed: ", Line], Hp, Rolling or (Line =:= "roll\r\n"));
        round ->
            Roll = [io_lib:format("\r\nYou roll ~b.", [rand:uniform(1000000)]) || Rolling],
            play(Socket, [Roll, "\r\n"], min(Hp + 1, 30), Rolling);
        {tcp_closed, _} ->
            gen_tcp:close(Socket)
    end.

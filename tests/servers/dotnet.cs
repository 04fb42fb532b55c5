// Rounds from a timer, on whichever thread of the pool is free.
using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

var listener = new TcpListener(IPAddress.Parse(Option("--host") ?? "127.0.0.1"), int.Parse(Option("--port")));
listener.Start();
Console.WriteLine($"Listening on {listener.LocalEndpoint}");
while (true) _ = Serve(await listener.AcceptTcpClientAsync());

string Option(string name) => Array.IndexOf(args, name) is var at and >= 0 ? args[at + 1] : null;

static async Task Serve(TcpClient client)
{
    using var stream = client.GetStream();
    var reader = new StreamReader(stream);
    void Send(string text) => client.Client.Send(Encoding.ASCII.GetBytes(text), SocketFlags.None, out _);
    foreach (var question in new[] { "Name: ", "Password: ", "Command: " })
    {
        Send(question);
        await reader.ReadLineAsync();
    }
    var (hp, rolling) = (10, false);
    void PlayRound(object state)
    {
        hp = Math.Min(hp + 1, 30);
        if (rolling) Send($"\r\nYou roll {Random.Shared.Next(1000000)}.");
        Send($"\r\nHP: {hp}/30> ");
    }
    using var rounds = new Timer(PlayRound, null, 5000, 5000);
    Send($"HP: {hp}/30> ");
    while (await reader.ReadLineAsync() is string line)
    {
        rolling |= line == "roll";
        Send($"You typed: {line}\r\nHP: {hp}/30> ");
    }
}

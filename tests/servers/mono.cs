// A thread for each player, and rounds from a timer, as in games that were written for Windows.
using System;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;

static class Game
{
    static readonly Random Dice = new Random();

    static void Main(string[] args)
    {
        // Compiling a large game reads the clock about this often.
        for (var read = 0; read < 100000; read++) Stopwatch.GetTimestamp();
        var listener = new TcpListener(IPAddress.Loopback, int.Parse(args[Array.IndexOf(args, "--port") + 1]));
        listener.Start();
        Console.WriteLine($"Listening on {listener.LocalEndpoint}");
        while (true) new Thread(client => Serve((TcpClient)client)).Start(listener.AcceptTcpClient());
    }

    static void Serve(TcpClient client)
    {
        var reader = new StreamReader(client.GetStream());
        SocketError closed;
        Action<string> send = text => client.Client.Send(Encoding.ASCII.GetBytes(text), 0, text.Length, 0, out closed);
        foreach (var question in new[] { "Name: ", "Password: ", "Command: " })
        {
            send(question);
            reader.ReadLine();
        }
        var hp = 10;
        var rolling = false;
        using (var rounds = new System.Timers.Timer(5000))
        {
            rounds.Elapsed += delegate
            {
                hp = Math.Min(hp + 1, 30);
                if (rolling) send($"\r\nYou roll {Dice.Next(1000000)}.");
                send($"\r\nHP: {hp}/30> ");
            };
            rounds.Start();
            send($"HP: {hp}/30> ");
            for (string line; (line = reader.ReadLine()) != null;)
            {
                rolling |= line == "roll";
                send($"You typed: {line}\r\nHP: {hp}/30> ");
            }
        }
    }
}

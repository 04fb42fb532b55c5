// Timers that are due together share one set of dice, and make enough garbage for many collections.
using System;
using System.Linq;
using System.Threading;

static class Probe
{
    static readonly Random Dice = new Random();
    static byte[] garbage;

    static void Roll(object timer)
    {
        for (var made = 0; made < 20000; made++) garbage = new byte[100];
        lock (Dice) Console.WriteLine($"Timer {timer} rolls {Dice.Next(1000)}.");
    }

    static void Main()
    {
        var timers = Enumerable.Range(1, 5).Select(number => new Timer(Roll, number, 1000, 1000)).ToList();
        Thread.Sleep(20500);
        Console.WriteLine("done");
        Thread.Sleep(Timeout.Infinite);
        GC.KeepAlive(timers);
    }
}

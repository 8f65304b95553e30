using System;
using System.Globalization;
using System.IO;
using System.Linq;
using NUnit.Framework;
using StandIn;
using SurgSdk;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.XR;
using static Game;

// The Unity layer: times and tracking from an XR device.
static class DeviceChecks
{
    const double DeviceEpoch = 500;

    [Test]
    public static void ThePoseDriversDeviceGivesTheTimesWhateverTheFramesClockSays()
    {
        var game = new Game();
        var device = new TrackedDevice();
        var hand = new GameObject();
        var action = new InputAction { activeControl = new InputControl { device = device } };
        hand.AddComponent<TrackedPoseDriver>().positionInput = new InputActionProperty { action = action };
        game.Scalpel.transform.parent = hand.transform;
        Frame[] cut = Inputs.Cut(1); // which loses tracking for a moment

        var rows = Recorded(game, device, cut, _ => true);
        Assert.IsTrue(rows.Select(row => row[0]).SequenceEqual(cut.Select(frame => DeviceEpoch + frame.Time)));
        Assert.IsTrue(rows.Select(row => row.Last() == 1).SequenceEqual(cut.Select(frame => frame.Pose.Valid)));
        AssertScore(game.Heard[0], 1);
    }

    [Test]
    public static void AHandsDeviceThatFallsSilentHasLostTracking()
    {
        var game = new Game();
        var device = new TrackedDevice();
        Devices.ByUsage[CommonUsages.RightHand] = device;
        game.Scorer.Tools[0].Device = ToolDevice.RightHand;
        Frame[] cut = Inputs.Cut(0);

        var rows = Recorded(game, device, cut, frame => frame < 100 || frame > 200);
        Assert.IsTrue(rows.Count(row => row.Last() == 0) > 50);
        Assert.IsTrue(game.Heard[0].Reason == "tracking_lost", game.Heard[0].ToString());
    }

    [Test]
    public static void AHandWithNoDeviceLeavesTheFramesClock()
    {
        var game = new Game();
        game.Scorer.Tools[0].Device = ToolDevice.LeftHand;
        game.Act(Inputs.Cut(0));
        AssertScore(game.Await(1)[0], 0);
    }

    // The game draws each pose twice, at uneven times, and never calls SetTracked.
    static double[][] Recorded(Game game, TrackedDevice device, Frame[] cut, Func<int, bool> reports)
    {
        var random = new System.Random(1);
        game.Scorer.Record = true;
        game.Scorer.Begin();
        for (int i = 0; i < cut.Length; i++)
        {
            if (reports(i))
            {
                Place(game.Scalpel.transform, cut[i].Pose);
                device.lastUpdateTime = DeviceEpoch + cut[i].Time;
                device.isTracked.isPressed = cut[i].Pose.Valid || i % 2 == 0;
                device.trackingState.value = cut[i].Pose.Valid || i % 2 == 1 ? 3 : 2; // 2 is the rotation alone
            }
            Player.Frame(cut[i].Time + 0.005 * random.NextDouble());
            Player.Frame(Player.Now + 0.005);
        }
        game.Scorer.End();
        return File.ReadLines(game.Await(1)[0].RecordingPath).Where(line => char.IsDigit(line[0]))
            .Select(line => line.Split(',').Select(cell => double.Parse(cell, CultureInfo.InvariantCulture)).ToArray())
            .ToArray();
    }
}

using System;
using System.Linq;
using NUnit.Framework;
using StandIn;
using SurgSdk;
using UnityEngine;

// Planned lines, and the automatic mode.
static class TargetChecks
{
    // `line` holds a point and its normal in each row, in Unity's axes.
    public static object Session(string frames, string line)
    {
        var game = new Game(Inputs.PathOf("incision.surgmodel"));
        game.Scorer.Line = new GameObject().AddComponent<PlannedLine>();
        game.Scorer.Line.Points = Inputs.Read(line).Select(point =>
        {
            Transform place = new GameObject().transform;
            Game.Place(place, point.Pose);
            return place;
        }).ToArray();
        game.Scorer.Automatic = game.Scorer.Record = game.Scorer.Explain = true;
        game.Play(Inputs.Read(frames));
        game.Scalpel.SetActive(false);
        Assert.IsTrue(Player.Errors.Count == 0);
        return game.Heard.Select(cut => new
        {
            score = cut.Score,
            path = cut.RecordingPath,
            coverage = cut.AgainstTarget.Value[TargetMetric.Coverage],
        });
    }

    [Test]
    public static void ALineRendererIsReadAnewForEachAction()
    {
        Frame[] frames = Inputs.Cut(0);
        var game = new Game();
        game.Scorer.Explain = true;
        LineRenderer drawn = Draw(game);
        foreach (Frame[] ends in new[] { new[] { frames[0], frames.Last() }, new[] { frames.Last(), frames[0] } })
        {
            drawn.SetPositions(ends.Select(end => new Vector3(end.Pose.X, end.Pose.Y, end.Pose.Z)).ToArray());
            game.Act(frames);
        }
        float[] directions = game.Await(2).Select(cut => cut.AgainstTarget.Value[TargetMetric.Direction]).ToArray();
        Assert.IsTrue(directions[0] > 0.5 && directions[1] < -0.5, string.Join(" ", directions));
    }

    [Test]
    public static void AModelThatNeedsALineSaysSo()
    {
        var game = new Game(Inputs.PathOf("incision.surgmodel"));
        game.Act(Inputs.Cut(0));
        Assert.IsTrue(game.Await(1)[0].Message.Contains("Planned Line"));
    }

    [Test]
    public static void ALineInOtherUnitsIsOneErrorAndNotOneEachFrame()
    {
        var game = new Game();
        Draw(game).SetPositions(new[] { Vector3.zero, new Vector3(100, 0, 0) });
        game.Scorer.Automatic = true;
        game.Play(Inputs.Cut(0));
        Assert.IsTrue(game.Await(1)[0].Message.Contains("units") && Player.Errors.Count == 1);
    }

    [Test]
    public static void WatchingMakesNoGarbage()
    {
        var game = new Game();
        Draw(game).SetPositions(new[] { new Vector3(9, 0, 0), new Vector3(9.1f, 0, 0) });
        game.Scorer.Automatic = true;
        Frame[] frames = Inputs.Cut(0);
        game.Play(frames);
        long before = GC.GetAllocatedBytesForCurrentThread();
        game.Play(frames);
        Assert.IsTrue(GC.GetAllocatedBytesForCurrentThread() == before && game.Heard.Count == 0);
    }

    static LineRenderer Draw(Game game)
    {
        var line = new GameObject();
        game.Scorer.Line = line.AddComponent<PlannedLine>();
        game.Scorer.Line.Renderer = line.AddComponent<LineRenderer>();
        game.Scorer.Line.Renderer.positionCount = 2;
        return game.Scorer.Line.Renderer;
    }
}

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using NUnit.Framework;
using StandIn;
using SurgSdk;
using SurgSdk.Samples;
using UnityEngine;
using static Game;
using Object = UnityEngine.Object;

// The Unity layer: what becomes of actions.
static class ComponentChecks
{
    [Test]
    public static void FramesMakeNoGarbageOnEitherThreadEvenWithLiveScoresAndTheRecorder()
    {
        var game = new Game();
        game.Scorer.Record = true;
        game.Scorer.LiveInterval = 0.1f;
        Frame[] frames = Inputs.Cut(0);
        int lives = 0;
        game.Scorer.LiveScored.AddListener(_ => lives++);
        Action<int> letTheWorkerRun = _ => Thread.Sleep(1);
        game.Act(frames, letTheWorkerRun); // compiles everything
        game.Await(1);

        game.Scorer.Begin();
        long onWorker = AllocatedOnWorker(game.Scorer);
        long before = GC.GetAllocatedBytesForCurrentThread();
        lives = 0;
        game.Play(frames, letTheWorkerRun);
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        garbage += AllocatedOnWorker(game.Scorer) - onWorker;
        Assert.IsTrue(garbage == 0 && lives > 0, $"{garbage} bytes, with {lives} live scores");
    }

    [Test]
    public static void ActionsThatBeginWhileOthersAreBeingScoredEachGetTheirOwnScoreInOrder()
    {
        var game = new Game();
        game.Scorer.Begin();
        var release = new ManualResetEvent(false);
        OnWorker(game.Scorer, () => release.WaitOne());
        for (int cut = 0; cut < 4; cut++) game.Act(Inputs.Cut(cut));
        Assert.IsTrue(game.Heard.Count == 0, "Scoring ran on the main thread.");
        release.Set();
        for (int cut = 0; cut < 4; cut++) AssertScore(game.Await(4)[cut], cut);
    }

    [Test]
    public static void ASecondBeginOrEndChangesNothing()
    {
        var game = new Game();
        game.Scorer.End();
        game.Act(Inputs.Cut(0), _ => game.Scorer.Begin());
        game.Scorer.End();
        game.Scorer.enabled = false;
        AssertScore(game.Heard.Single(), 0);
    }

    [Test]
    public static void ACancelledActionLeavesNoTrace()
    {
        var game = new Game();
        game.Scorer.Record = true;
        game.Scorer.Begin();
        game.Play(Inputs.Cut(1));
        game.Scorer.Cancel();
        game.Act(Inputs.Cut(0));
        AssertScore(game.Await(1)[0], 0);
        Assert.IsTrue(File.ReadAllLines(Directory.GetFiles("Recordings").Single()).Length == Inputs.Cut(0).Length + 2);
    }

    [Test]
    public static void AScalpelDestroyedRightAfterEndStillDeliversItsScoreAndFile()
    {
        var game = new Game();
        game.Scorer.Record = game.Scorer.Explain = true;
        game.Scorer.RecordingName = "../P 01";
        string saved = null;
        game.Scorer.Recorded.AddListener(path => saved = path);
        game.Act(Inputs.Cut(0));
        Object.Destroy(game.Scalpel);
        AssertScore(game.Heard.Single(), 0);
        Assert.IsTrue(Path.GetFullPath(Directory.GetFiles("Recordings", "___P_01_*.csv").Single()) == saved);
        FramesUntil(() => Gauges.WorkerThreads() == 0);
    }

    [Test]
    public static void DisablingInMidActionGivesAReasonAndTheNextActionWorks()
    {
        var game = new Game();
        game.Act(Inputs.Cut(1), frame => game.Scorer.enabled = frame < 100);
        game.Scorer.enabled = true;
        game.Act(Inputs.Cut(0));
        Assert.IsTrue(game.Await(2)[0].Reason == "interrupted" && float.IsNaN(game.Heard[0].Score));
        AssertScore(game.Heard[1], 0);
    }

    [Test]
    public static void EnablingAndDisablingDoesNotGrow()
    {
        var game = new Game();
        long early = 0;
        for (int scene = 0; scene < 4100; scene++)
        {
            if (scene == 100) early = Gauges.MemoryInUse();
            game.Scorer.enabled = !game.Scorer.enabled;
        }
        long growth = Gauges.MemoryInUse() - early;
        // 256 bytes for each of 2,000 cycles. On a busy machine, Mono itself takes up to about 100 KB, once.
        Assert.IsTrue(growth < 2000 * 256, $"{growth} bytes");
    }

    [Test]
    public static void ListenersMayThrowBeginOrDisable()
    {
        var game = new Game();
        game.Scorer.Scored.AddListener(_ =>
        {
            game.Scorer.Begin();
            game.Scorer.Cancel();
            game.Scorer.enabled = false;
            throw new Exception("A listener's own fault.");
        });
        game.Scorer.Begin();
        var release = new ManualResetEvent(false);
        OnWorker(game.Scorer, () => release.WaitOne());
        for (int cut = 0; cut < 2; cut++) game.Act(Inputs.Cut(cut));
        release.Set();
        for (int cut = 0; cut < 2; cut++) AssertScore(game.Await(2)[cut], cut);
        Assert.IsTrue(Player.Errors.Count(error => error == "A listener's own fault.") == 2);
    }

    [Test]
    public static void EachMistakeInTheSetUpIsLoggedAndRefusedWithItsCause()
    {
        var mistakes = new Dictionary<string, Action<MotionScorer>>
        {
            ["No Model"] = scorer => scorer.Model = null,
            ["has no Target"] = scorer => scorer.Tools[0].Target = null,
            ["not enabled"] = scorer => scorer.enabled = false,
            ["Units Per Metre"] = scorer => scorer.UnitsPerMetre = 0,
            ["a name of its own"] = scorer => scorer.Tools = new[] { scorer.Tools[0], scorer.Tools[0] },
            ["cannot be named time"] = scorer =>
            {
                scorer.Record = true;
                scorer.Extras = new[] { new ExtraChannel { Name = "Time" } };
            },
            ["not a .surgmodel"] = scorer => scorer.Model = ModelAsset.FromBytes(new byte[100]),
        };
        foreach (var mistake in mistakes)
        {
            var game = new Game();
            game.Act(Inputs.Cut(0));
            mistake.Value(game.Scorer);
            game.Act(Inputs.Cut(0));
            AssertScore(game.Await(2)[0], 0);
            Assessment refusal = game.Heard[1];
            Assert.IsTrue(refusal.Reason == "not_ready" && refusal.Message.Contains(mistake.Key), refusal.Message);
            Assert.IsTrue(Player.Errors.Last() == refusal.Message);
        }
    }

    [Test]
    public static void AnActionThatIsTooLongIsRefusedButRecordedWhole()
    {
        var game = new Game();
        game.Scorer.Record = true;
        game.Scorer.MaxSeconds = 0.5f;
        game.Act(Inputs.Cut(0));
        Assert.IsTrue(game.Await(1)[0].Reason == "action_too_long", game.Heard[0].ToString());
        Assert.IsTrue(File.ReadAllLines(game.Heard[0].RecordingPath).Length == Inputs.Cut(0).Length + 2);
    }

    [Test]
    public static void AFolderThatCannotBeWrittenIsLoggedAndCostsNoScore()
    {
        var game = new Game();
        File.WriteAllText("Recordings", "a file, where a folder is needed");
        game.Scorer.Record = true;
        game.Act(Inputs.Cut(0));
        AssertScore(game.Await(1)[0], 0);
        Assert.IsTrue(game.Heard[0].RecordingPath == null && Player.Errors.Single().Contains("Recordings"));
    }

    [Test]
    public static void ALiveScoreCoversTheActionSoFarAndNeverReachesTheNext()
    {
        var game = new Game();
        var lives = new List<float>();
        game.Scorer.LiveScored.AddListener(live => lives.Add(live.Score));
        game.Scorer.Begin();
        game.Play(Inputs.Cut(0));
        game.Scorer.LiveInterval = 1e-30f;
        FramesUntil(() => lives.Count > 0);
        Assert.IsTrue(Math.Abs(lives[0] - Inputs.ScoreOf(0)) < 1e-3);

        AllocatedOnWorker(game.Scorer); // lets the live score that is on its way finish
        lives.Clear();
        game.Scorer.End();
        game.Scorer.Begin();
        game.Await(1);
        Assert.IsTrue(lives.Count == 0);
    }

    [Test]
    public static void LiveSecondsThatNeverGiveAScoreAreWarnedOfOnce()
    {
        var game = new Game();
        game.Scorer.LiveInterval = 0.1f;
        foreach (float seconds in new[] { 0, 60, -1, -1, 0.05f, 0.05f })
        {
            game.Scorer.LiveSeconds = seconds;
            game.Act(Inputs.Cut(0), _ => Thread.Sleep(1));
        }
        Assert.IsTrue(game.Await(6).All(action => action.IsScored));
        Assert.IsTrue(Player.Errors.Count == 2, string.Join("\n", Player.Errors));
        Assert.IsTrue(Player.Errors[0].Contains("Live Seconds at -1") && Player.Errors[1].Contains("too_short"));
    }

    [Test]
    public static void TheExplanationIsInTheGamesOwnTimesAndOnlyOnRequest()
    {
        var game = new Game();
        game.Act(Inputs.Cut(0));
        double before = Player.Now;
        game.Scorer.Explain = true;
        game.Act(Inputs.Cut(0));
        Assessment plain = game.Await(2)[0], explained = game.Heard[1];
        Assert.IsTrue(plain.Moments.Count == 0 && plain.Tools.Count == 0 && explained.Tools.Count == 1);
        Assert.IsTrue(explained.Moments[0].Start > before && explained.Moments.Last().End <= Player.Now + 1e-6);
    }

    [Test]
    public static void AnImportedModelNeedsItsFileNoMore()
    {
        File.WriteAllBytes("copy.surgmodel", Inputs.ModelBytes());
        var game = new Game("copy.surgmodel");
        File.Delete("copy.surgmodel");
        game.Act(Inputs.Cut(0));
        AssertScore(game.Await(1)[0], 0);
        Assert.IsTrue(Player.Errors.Count == 0);
    }

    [Test]
    public static void TheImporterNamesADamagedModel()
    {
        File.WriteAllBytes("half.surgmodel", Inputs.ModelBytes().Take(500).ToArray());
        Assert.IsTrue(Import("half.surgmodel") != null);
        Assert.IsTrue(Player.Errors.Single() == $"half.surgmodel: {Status.ModelDamaged.Message()}");
    }

    [Test]
    public static void TheSampleScoresASteadyHandAboveAClumsyOne()
    {
        Player.Resources["SimulatedIncision"] = Import(Inputs.PathOf("incision.surgmodel"));
        var hand = new GameObject().AddComponent<ScriptedHand>();
        var scores = new List<float>();
        hand.GetComponent<MotionScorer>().Scored.AddListener(cut => scores.Add(cut.Score));
        for (int frame = 0; frame < 72 * 8.6; frame++)
        {
            hand.Clumsiness = frame < 72 * 4.2 ? 0 : 1;
            Player.Frame(frame / 72.0);
        }
        hand.gameObject.SetActive(false);
        Assert.IsTrue(scores.Count == 2 && scores[0] > 7 && scores[1] < scores[0] - 2, string.Join(" ", scores));
        Assert.IsTrue(hand.GetComponent<Scalpel>().Verdict.Contains("of 10") && Player.Errors.Count == 0);
    }

    static long AllocatedOnWorker(MotionScorer scorer)
    {
        long bytes = -1;
        OnWorker(scorer, () => Interlocked.Exchange(ref bytes, GC.GetAllocatedBytesForCurrentThread()));
        while (Interlocked.Read(ref bytes) < 0) Thread.Sleep(1);
        return bytes;
    }

    // Reaches in, since a race is only tested for sure when the worker can be held still.
    static void OnWorker(MotionScorer scorer, Action job)
    {
        object worker = Field(Field(scorer, "scorer"), "worker");
        worker.GetType().GetMethod("Post").Invoke(worker, new object[] { job });
    }

    static object Field(object owner, string name) =>
        owner.GetType().GetField(name, BindingFlags.Instance | BindingFlags.NonPublic).GetValue(owner);
}

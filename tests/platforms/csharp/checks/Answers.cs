using System;
using System.IO;
using System.Linq;
using NUnit.Framework;
using StandIn;
using SurgSdk;
using UnityEngine;

// What C# finds, for Python to compare with its own answers.
static class Answers
{
    public static object Everything()
    {
        using (Model model = Model.FromFile(Inputs.PathOf("cut.surgmodel")))
        using (PoseStream stream = Inputs.Filled(model, 0))
        {
            model.SelfTest();
            ScoreResult result = stream.Score();
            var classes = Enumerable.Range(0, result.Classes);
            var moments = new Moment[PoseStream.MaxMoments];
            return new
            {
                version = Library.Version,
                tools = model.Tools,
                extras = model.Extras,
                summary = new[] { result.Score, result.Low, result.High, result.Entropy, result.Uncertainty },
                calibrated = result.Calibrated,
                probabilities = classes.Select(result.Probability),
                variance = classes.Select(result.Variance),
                windows = stream.WindowScores(),
                reseeded = stream.Score(new ScoreOptions { Passes = 7, Seed = 1UL << 40 }).Score,
                moments = moments.Take(stream.Explain(moments)).Select(m => new[] { m.Start, m.End, m.Contribution }),
                metrics = All(stream.Metrics()),
                metricNames = Enum.GetValues(typeof(Metric)).Cast<Metric>().Select(metric => metric.Name()),
                experts = new[] { All(model.ExpertRange().Low), All(model.ExpertRange().High) },
            };
        }
    }

    public static object Prediction(string path, string count, string steps)
    {
        using (var model = new Model(Inputs.ModelBytes()))
        using (var stream = new PoseStream(model))
        {
            var windows = new float[int.Parse(count), int.Parse(steps), model.Info.Channels];
            Buffer.BlockCopy(File.ReadAllBytes(path), 0, windows, 0, Buffer.ByteLength(windows));
            var mean = new float[windows.GetLength(0), model.Info.Classes];
            var variance = (float[,])mean.Clone();
            stream.Predict(windows, mean, variance, new ScoreOptions { Passes = 20, Seed = 3 });
            Assert.Throws<ArgumentException>(() => stream.Predict(windows, new float[1, 1], variance));
            return new[] { mean, variance };
        }
    }

    public static object ScoreIn(string axes)
    {
        using (var model = new Model(Inputs.ModelBytes()))
        using (PoseStream stream = Inputs.Filled(model, 0, (Axes)Enum.Parse(typeof(Axes), axes, true)))
            return stream.Score().Score;
    }

    // Plays every file of frames in a folder through the component, which records them.
    public static object Recorded(string folder, string modelPath)
    {
        var game = new Game(modelPath == "" ? null : modelPath);
        game.Scorer.Record = true;
        string[] files = Directory.GetFiles(folder, "*.frames").OrderBy(name => name).ToArray();
        foreach (string file in files) game.Act(Inputs.Read(file));
        return game.Await(files.Length).Select(Summary);
    }

    // The tools are listed in the other order than the model's, and with a channel that the model lacks.
    public static object TwoHanded(string left, string right, string modelPath, string channel)
    {
        var game = new Game(modelPath);
        MotionScorer scorer = game.Scorer;
        scorer.Record = true;
        scorer.Tools = new[] { "Right Hand", "leftHand" }
            .Select(name => new TrackedTool { Name = name, Target = new GameObject().transform }).ToArray();
        scorer.Extras = new[] { "=Größe, \"roh\"", channel }
            .Select(name => new ExtraChannel { Name = name }).ToArray();
        Frame[] lefts = Inputs.Read(left), rights = Inputs.Read(right);
        scorer.Begin();
        for (int i = 0; i < lefts.Length; i++)
        {
            Game.Place(scorer.Tools[0].Target, rights[i].Pose);
            Game.Place(scorer.Tools[1].Target, lefts[i].Pose);
            scorer.Extras[0].Value = 1234.5f;
            scorer.Extras[1].Value = i % 64 / 64f;
            Player.Frame(lefts[i].Time);
        }
        scorer.End();
        return Summary(game.Await(1)[0]);
    }

    public static object WithoutAUsableLibrary()
    {
        var game = new Game();
        game.Act(Inputs.Cut(0));
        var error = Assert.Throws<SurgException>(() => new Model(Inputs.ModelBytes()));
        return new { status = error.Status, message = error.Message, shown = game.Await(1)[0].Message };
    }

    static object Summary(Assessment cut) =>
        new { path = cut.RecordingPath, reason = cut.Reason, message = cut.Message, score = cut.Result.Score };

    static float[] All(Metrics metrics) =>
        Enum.GetValues(typeof(Metric)).Cast<Metric>().Select(m => metrics[m]).ToArray();
}

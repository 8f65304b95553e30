using System;
using System.Globalization;
using System.Linq;
using NUnit.Framework;
using SurgSdk;

static class Pooling
{
    // Attempts are "score low high calibrated", with commas between them.
    public static object Pooled(string modelPath, string attempts, string marks)
    {
        using (Model model = Model.FromFile(modelPath))
        {
            SkillLevel level = model.Pool(
                attempts.Split(',').Select(Numbers).Select(n => new ScoreResult(n[0], n[1], n[2], n[3] != 0)));
            return new
            {
                score = level.Score,
                low = level.Low,
                high = level.High,
                lasting = level.Lasting,
                fading = level.Fading,
                attempts = level.Attempts,
                calibrated = level.Calibrated,
                rating = model.Rating(level.Score),
                decisions = Numbers(marks).Select(level.Decide)
                    .Select(found => new object[] { found.Outcome.ToString().ToLowerInvariant(), found.MoreAttempts }),
            };
        }
    }

    [Test]
    public static void AStreamsResultsPoolAndBadOnesThrow()
    {
        using (var model = new Model(Inputs.ModelBytes()))
        using (PoseStream stream = Inputs.Filled(model, 0))
        {
            ScoreResult result = stream.Score();
            SkillLevel level = model.Pool(new[] { result, result });
            Assert.IsTrue(result.Score == level.Score);
            Assert.Throws<SurgException>(() => level.Decide(18));
            Assert.Throws<SurgException>(() => model.Pool(new ScoreResult[1]));
            Assert.Throws<ArgumentException>(() => model.Pool(new ScoreResult[0]));
        }
    }

    static float[] Numbers(string text) =>
        text.Split(' ').Select(part => float.Parse(part, CultureInfo.InvariantCulture)).ToArray();
}

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using SurgSdk;

// Calls.exe, in a case's folder: what calls.c measures, from C#.
static class Calls
{
    const int Repeats = 31;

    static void Main()
    {
        Model model = Model.FromFile("model");
        var stream = new PoseStream(model);
        var times = new List<double>();
        var poses = new List<ToolPose[]>();
        var extras = new List<float[]>();
        using (var file = new BinaryReader(File.OpenRead("frames")))
        {
            while (file.BaseStream.Position < file.BaseStream.Length)
            {
                times.Add(file.ReadDouble());
                poses.Add(model.Tools.Select(_ => Pose(Floats(file, 7), file.ReadInt32())).ToArray());
                extras.Add(Floats(file, model.Extras.Count));
            }
        }
        bool hasTarget = model.NeedsTarget;
        if (hasTarget)
        {
            using (var file = new BinaryReader(File.OpenRead("target")))
            {
                int count = (int)file.BaseStream.Length / 8;
                stream.SetTarget(new Target(Floats(file, count), Floats(file, count)));
            }
        }

        Action pushAll = () =>
        {
            stream.Reset();
            for (int i = 0; i < times.Count; ++i)
            {
                stream.Push(times[i], poses[i], extras[i]);
                if (hasTarget) stream.NextAttempt();
            }
        };
        pushAll();
        ScoreResult[] results = Enumerable.Repeat(stream.Score(), 10).ToArray();
        var moments = new Moment[PoseStream.MaxMoments];
        Console.WriteLine(results[0].Score.ToString("G9"));
        Console.WriteLine(Median(pushAll, pushAll) / times.Count);
        Console.WriteLine(Median(pushAll, () => stream.Score()));
        Console.WriteLine(Median(pushAll, () => stream.Explain(moments)));
        Console.WriteLine(Median(pushAll, () => model.Pool(results)));
    }

    static float[] Floats(BinaryReader file, int count) =>
        Enumerable.Range(0, count).Select(_ => file.ReadSingle()).ToArray();

    static ToolPose Pose(float[] v, int valid) => new ToolPose(v[0], v[1], v[2], v[3], v[4], v[5], v[6], valid != 0);

    static double Median(Action before, Action call) =>
        Enumerable.Range(0, Repeats).Select(_ =>
        {
            before();
            return Nanoseconds(call);
        }).OrderBy(time => time).ElementAt(Repeats / 2);

    public static double Nanoseconds(Action call)
    {
        long start = Stopwatch.GetTimestamp();
        call();
        return (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
    }
}

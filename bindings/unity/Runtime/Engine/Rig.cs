using System;
using System.Linq;
using UnityEngine;

namespace SurgSdk
{
    // Reads frames from the scene. It is made at Begin, so that a change of settings cannot split an action.
    internal sealed class Rig
    {
        const double LongestSilence = 0.1; // seconds, after which a device counts as lost

        readonly TrackedTool[] tools;
        readonly XRDevice[] devices; // null for a tool that has none
        readonly ExtraChannel[] channels;
        readonly Transform anatomy;
        readonly bool relative;
        readonly float unitsPerMetre;
        readonly ToolPose[] poses;
        readonly float[] extras;

        double newestPose = double.NegativeInfinity, newestPoseSeenAt;
        double lastTime = double.NegativeInfinity;

        public Rig(TrackedTool[] tools, ExtraChannel[] channels, Transform anatomy, float unitsPerMetre)
        {
            if (!(unitsPerMetre > 0)) throw new ArgumentException("Units Per Metre must be above zero.");
            foreach (TrackedTool tool in tools)
            {
                if (tool.Target == null) throw new ArgumentException($"The tool \"{tool.Name}\" has no Target.");
            }
            this.tools = tools.ToArray();
            devices = tools.Select(tool => XRDevice.Find(tool.Device, tool.Target)).ToArray();
            this.channels = channels.ToArray();
            this.anatomy = anatomy;
            this.unitsPerMetre = unitsPerMetre;
            relative = anatomy != null;
            poses = new ToolPose[tools.Length];
            extras = new float[channels.Length];
        }

        public void Sample(ActionScorer scorer, double frameTime)
        {
            double time = PoseTime(frameTime);
            if (time <= lastTime) return; // the devices have nothing new
            lastTime = time;
            if (!relative) Read(time, Vector3.zero, Quaternion.identity);
            else if (anatomy != null) Read(time, anatomy.position, Quaternion.Inverse(anatomy.rotation));
            else Array.Clear(poses, 0, poses.Length); // the anatomy was destroyed, so the tools are lost
            for (int i = 0; i < extras.Length; i++) extras[i] = channels[i].Value;
            scorer.Push(time, poses, extras);
        }

        // The devices' own clock. While all are silent the frames' clock carries it on, so that the loss shows.
        double PoseTime(double frameTime)
        {
            foreach (XRDevice device in devices)
            {
                if (device == null || device.PoseTime <= newestPose) continue;
                newestPose = device.PoseTime;
                newestPoseSeenAt = frameTime;
            }
            if (double.IsNegativeInfinity(newestPose)) return frameTime;
            double silence = frameTime - newestPoseSeenAt;
            return silence > LongestSilence ? newestPose + silence : newestPose;
        }

        void Read(double time, Vector3 origin, Quaternion toFrame)
        {
            for (int i = 0; i < poses.Length; i++)
            {
                XRDevice device = devices[i];
                bool isSeen = device == null || (device.IsTracked && time - device.PoseTime < LongestSilence);
                poses[i] = tools[i].Pose(origin, toFrame, unitsPerMetre, isSeen);
            }
        }
    }
}

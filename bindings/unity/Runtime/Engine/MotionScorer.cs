using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.Events;

namespace SurgSdk
{
    /// <summary>
    /// Follows tools from Begin to End, or finds each attempt at a line. Each action that is not cancelled raises
    /// Scored or Refused once, in order, on the main thread.
    /// </summary>
    [AddComponentMenu("SurgSdk/Motion Scorer")]
    [DefaultExecutionOrder(10000)] // after whatever moves the tools in its own LateUpdate
    public sealed class MotionScorer : MonoBehaviour
    {
        [Tooltip("Leave it empty to record before there is a model.")]
        public ModelAsset Model;

        public TrackedTool[] Tools = new TrackedTool[0];
        public ExtraChannel[] Extras = new ExtraChannel[0];

        [Tooltip("Optional. Poses are taken relative to its position and rotation. Its scale is ignored.")]
        public Transform Anatomy;

        [Tooltip("World units in one metre of the trainee's motion. Change it only if the XR rig is scaled.")]
        public float UnitsPerMetre = 1;

        [Header("Target")]
        [Tooltip("Where the cut should go. The action is then the time in contact with the tissue.")]
        public PlannedLine Line;

        [Tooltip("Finds each attempt at the line, with no Begin or End. It turns itself off if it cannot start.")]
        public bool Automatic;

        [Header("Feedback")]
        [Tooltip("Adds each moment's contribution, and metrics beside the experts', to the assessment.")]
        public bool Explain;

        [Tooltip("Seconds between live scores. 0 turns them off.")]
        public float LiveInterval;

        [Tooltip("How many of the latest seconds a live score covers. 0 is the whole action so far.")]
        public float LiveSeconds;

        [Header("Recorder")]
        [Tooltip("Saves each ended action as a CSV file that surgsdk trains on.")]
        public bool Record;

        [Tooltip("Absolute, or relative to Application.persistentDataPath.")]
        public string RecordingFolder = "Recordings";

        [Tooltip("The start of each file's name, such as the participant's code.")]
        public string RecordingName = "action";

        [Header("Limits")]
        [Tooltip("The longest action. 0 takes it from the model.")]
        public float MaxSeconds;

        [Tooltip("Use no instruction set above this one. All give the same scores.")]
        public Tier MaxTier;

        public UnityEvent<Assessment> Scored = new UnityEvent<Assessment>();
        public UnityEvent<Assessment> Refused = new UnityEvent<Assessment>();
        public UnityEvent<ScoreResult> LiveScored = new UnityEvent<ScoreResult>();
        public UnityEvent<string> Recorded = new UnityEvent<string>();

        // Unity restores even private fields after a script reload, unless they are marked so.
        [NonSerialized] readonly Queue<Assessment> ready = new Queue<Assessment>();
        [NonSerialized] Model loaded;
        [NonSerialized] ActionScorer scorer;
        [NonSerialized] string openedWith;
        [NonSerialized] Rig rig;
        [NonSerialized] Assessment couldNotBegin;
        [NonSerialized] double nextLive;
        [NonSerialized] float settledLiveSeconds; // has given a score, or a warning
        [NonSerialized] bool awake;

        public bool IsRunning => scorer?.IsRunning == true || couldNotBegin != null;

        bool IsWatching => scorer?.IsWatching == true;

        /// <summary>Starts an action, unless one is running. The one before may still be being scored.</summary>
        public void Begin()
        {
            if (!Automatic) Begin(watch: false);
        }

        void Begin(bool watch)
        {
            if (IsWatching) Cancel();
            if (IsRunning) return;
            try
            {
                if (!awake) throw new InvalidOperationException("The Motion Scorer is not enabled.");
                if (Model == null && !Record) throw new InvalidOperationException("No Model is assigned.");
                var newRig = new Rig(Tools, Extras, Anatomy, UnitsPerMetre);
                Open();
                if (Line == null && (watch || loaded?.NeedsTarget == true))
                    throw new InvalidOperationException("The model, or the automatic mode, needs a Planned Line.");
                scorer.Target = Line == null ? null : Line.Read(Anatomy, UnitsPerMetre);
                if (watch) scorer.Watch(scorer.Target, RecordingPath);
                else scorer.Begin(RecordingPath());
                rig = newRig;
                nextLive = Time.unscaledTimeAsDouble + LiveInterval;
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
                couldNotBegin = new Assessment("not_ready", error.Message);
            }
        }

        /// <summary>Ends the running action, if there is one. Its event follows in a frame or two.</summary>
        public void End()
        {
            if (!Automatic) Finish();
        }

        void Finish()
        {
            if (couldNotBegin != null)
            {
                Close(); // so that the actions before this one are answered first
                ready.Enqueue(couldNotBegin);
            }
            WarnIfLiveScoresNeverCame();
            scorer?.End(Explain);
            Cancel();
            if (!awake) RaiseReady();
        }

        /// <summary>Forgets the running action: it raises no event, and is not saved.</summary>
        public void Cancel()
        {
            scorer?.Cancel();
            rig = null;
            couldNotBegin = null;
        }

        /// <summary>For a tracker that is no XR device. For one tool of several, set its IsTracked.</summary>
        public void SetTracked(bool tracked)
        {
            foreach (TrackedTool tool in Tools) tool.IsTracked = tracked;
        }

        // The editor calls this when the component is added.
        void Reset() => Tools = new[] { new TrackedTool { Target = transform } };

        void Awake()
        {
            if (Tools.Length == 0) Reset();
        }

        void OnEnable()
        {
            awake = true;
            if (Model == null && !Record) return; // a script may be about to set it up
            try
            {
                // A rehearsal, so that the first Begin spends no frame on loading, allocating or compiling.
                Open();
                scorer.Begin(RecordingPath());
                scorer.Cancel();
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
            }
        }

        void LateUpdate()
        {
            double now = Time.unscaledTimeAsDouble;
            if (Automatic) KeepWatching();
            else if (IsWatching) Cancel();
            if (rig != null)
            {
                rig.Sample(scorer, now);
                if (scorer.TryTakeLive(out ScoreResult live))
                {
                    settledLiveSeconds = LiveSeconds;
                    Raise(LiveScored, live);
                }
            }
            if (rig != null && LiveInterval > 0 && now >= nextLive)
            {
                scorer.RequestLive(LiveSeconds);
                nextLive = now + LiveInterval;
            }
            Collect();
            RaiseReady();
        }

        // An attempt keeps the line that it began with.
        void KeepWatching()
        {
            if (!IsRunning && !(IsWatching && IsLineUnchanged())) Begin(watch: true);
            if (IsWatching) scorer.ExplainsAttempts = Explain;
            if (couldNotBegin == null) return;
            Automatic = false;
            Finish();
        }

        bool IsLineUnchanged()
        {
            try
            {
                return Line != null && Line.Read(Anatomy, UnitsPerMetre) == scorer.Target;
            }
            catch (Exception)
            {
                return false; // beginning again says what is wrong with it
            }
        }

        // Unity also calls this before it destroys the component, reloads scripts or quits.
        void OnDisable()
        {
            awake = false;
            bool wasRunning = IsRunning;
            Close();
            if (wasRunning)
                ready.Enqueue(couldNotBegin ?? new Assessment("interrupted", "The action was interrupted."));
            Cancel();
            RaiseReady();
        }

        void OnDrawGizmosSelected()
        {
            foreach (TrackedTool tool in Tools.Where(tool => tool.Target != null))
                Gizmos.DrawWireSphere(tool.Tip(UnitsPerMetre), 0.002f * UnitsPerMetre);
        }

        // Only at the end, since the first live scores of any action are refused as too short.
        void WarnIfLiveScoresNeverCame()
        {
            if (scorer == null || scorer.LiveStatus == Status.Ok || LiveSeconds.Equals(settledLiveSeconds)) return;
            settledLiveSeconds = LiveSeconds;
            Debug.LogWarning(
                $"With Live Seconds at {LiveSeconds}, every live score was refused ({scorer.LiveStatus.Name()}). " +
                "Use 0 for the whole action so far, or about the length of an action.", this);
        }

        // Loads the model, or loads it again if a script has changed what it was loaded with.
        void Open()
        {
            var layout = new FrameLayout(Tools.Select(tool => tool.Name), Extras.Select(extra => extra.Name));
            string settings = $"{(Model == null ? 0 : Model.GetHashCode())} {MaxSeconds} {MaxTier} " +
                string.Join("\n", layout.Tools.Append("").Concat(layout.Extras));
            if (scorer != null && settings == openedWith) return;
            Close();
            loaded = Model == null ? null : Model.Load(new ModelOptions { MaxTier = MaxTier });
            loaded?.SelfTest();
            scorer = new ActionScorer(loaded, layout, new StreamOptions { Axes = Axes.Unity, MaxSeconds = MaxSeconds });
            openedWith = settings;
        }

        void Close()
        {
            scorer?.Dispose();
            Collect();
            loaded?.Dispose();
            scorer = null;
            loaded = null;
        }

        void Collect()
        {
            while (scorer != null && scorer.TryTake(out Assessment assessment)) ready.Enqueue(assessment);
        }

        void RaiseReady()
        {
            while (ready.Count > 0)
            {
                Assessment assessment = ready.Dequeue();
                foreach (Exception error in assessment.Errors) Debug.LogException(error, this);
                if (assessment.RecordingPath != null) Raise(Recorded, assessment.RecordingPath);
                Raise(assessment.IsScored ? Scored : Refused, assessment);
            }
        }

        // A listener that throws must not cost the trainee a later score.
        void Raise<T>(UnityEvent<T> unityEvent, T value)
        {
            try
            {
                unityEvent.Invoke(value);
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
            }
        }

        string RecordingPath()
        {
            if (!Record) return null;
            string start = Regex.Replace(RecordingName, @"[^\w-]", "_");
            string time = DateTime.UtcNow.ToString("yyyyMMdd-HHmmss-fff", CultureInfo.InvariantCulture);
            string unique = Guid.NewGuid().ToString("N").Substring(0, 6);
            return Path.Combine(Application.persistentDataPath, RecordingFolder, $"{start}_{time}_{unique}.csv");
        }
    }
}

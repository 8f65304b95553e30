using System;
using System.Collections.Concurrent;

namespace SurgSdk
{
    /// <summary>
    /// Scores and records one action after another on a thread of its own, so that a game loop never waits.
    /// Call it from one thread. Each End yields one Assessment, in order. Frames make no garbage.
    /// </summary>
    public sealed class ActionScorer : IDisposable
    {
        readonly FrameLayout layout;
        readonly Func<Attempt> newAttempt;
        readonly double maxRate;
        readonly ConcurrentStack<Attempt> idle = new ConcurrentStack<Attempt>();
        readonly ConcurrentQueue<Assessment> finished = new ConcurrentQueue<Assessment>();
        readonly LiveScore live = new LiveScore();
        readonly Worker worker;

        Attempt current;
        Attempt watcher; // sees every frame in the automatic mode, on the caller's thread
        Func<string> nextRecording;
        double firstTime, lastTime, lastSlot;
        bool disposed;

        /// <summary>Dispose of the model after this object. With no model, it only records.</summary>
        public ActionScorer(Model model, FrameLayout layout, StreamOptions options)
        {
            Library.Handshake();
            if (options.MaxRate == 0) options.MaxRate = StreamOptions.DefaultMaxRate;
            if (!(options.MaxRate > 0 && options.MaxSeconds >= 0)) SurgException.ThrowUnlessOk(Status.BadArgument);
            if (options.Axes == Axes.Model && model?.Info.AxesKnown == true) options.Axes = Axes.OpenXR;
            this.layout = layout;
            maxRate = options.MaxRate;
            newAttempt = () => new Attempt(model, layout, options);
            // Two, so that an action can begin while the one before it is being scored.
            idle.PushRange(new[] { newAttempt(), newAttempt() });
            worker = new Worker();
        }

        public bool IsRunning => current != null;

        /// <summary>The line for the actions that begin from now on, or null.</summary>
        public Target Target { get; set; }

        public bool IsWatching { get; private set; }

        /// <summary>Whether the attempts that Watch finds are explained.</summary>
        public bool ExplainsAttempts { get; set; }

        /// <summary>
        /// Until Cancel, Push begins and ends each attempt at this target by itself. Call it again for another
        /// line. `recordTo` gives the path to save each attempt at, or null.
        /// </summary>
        public void Watch(Target target, Func<string> recordTo = null)
        {
            if (disposed) throw new ObjectDisposedException(nameof(ActionScorer));
            Cancel();
            if (watcher == null) watcher = newAttempt();
            if (watcher.Stream == null) throw new InvalidOperationException("Finding attempts needs a model.");
            watcher.Start(null, target ?? throw new ArgumentNullException(nameof(target)));
            Target = target;
            nextRecording = recordTo;
            IsWatching = true;
        }

        /// <summary>Starts an action, unless one is running. Given a path, it is saved there at End.</summary>
        public void Begin(string recordTo = null)
        {
            if (disposed) throw new ObjectDisposedException(nameof(ActionScorer));
            if (IsRunning) return;
            if (!idle.TryPop(out Attempt attempt)) attempt = newAttempt();
            try
            {
                attempt.Start(recordTo, Target);
            }
            catch
            {
                idle.Push(attempt);
                throw;
            }
            current = attempt;
            lastSlot = lastTime = double.NegativeInfinity;
        }

        /// <summary>
        /// Adds a frame to the running action, if there is one. A frame that repeats a time, or comes sooner
        /// than MaxRate allows, is left out of both score and recording.
        /// </summary>
        public void Push(double time, ToolPose[] poses, float[] extras = null)
        {
            if (!IsRunning && !IsWatching) return;
            layout.Require(poses, extras);
            if (!IsWatching)
            {
                Add(time, poses, extras);
                return;
            }
            watcher.Push(time, poses, extras);
            AttemptState state = watcher.Stream.NextAttempt().State;
            if (state == AttemptState.None)
            {
                Drop();
                return;
            }
            if (!IsRunning) Begin(nextRecording?.Invoke());
            Add(time, poses, extras);
            if (state == AttemptState.Ended) End(ExplainsAttempts);
        }

        void Add(double time, ToolPose[] poses, float[] extras)
        {
            if (double.IsNaN(time) || double.IsInfinity(time)) SurgException.ThrowUnlessOk(Status.TimeNotFinite);
            if (time < lastTime) SurgException.ThrowUnlessOk(Status.TimeBackwards);

            // An editor without vsync runs at hundreds of frames a second, which would fill the stream early.
            if (lastSlot < 0) firstTime = time;
            double slot = Math.Floor((time - firstTime) * maxRate + 0.5);
            if (slot == lastSlot) return;
            current.Push(time, poses, extras);
            lastSlot = slot;
            lastTime = time;
        }

        /// <summary>Hands the running action, if there is one, to the worker, and returns at once.</summary>
        public void End(bool explain = false)
        {
            if (!IsRunning) return;
            Attempt attempt = Stop();
            worker.Post(() =>
            {
                Assessment assessment = attempt.Assess(explain);
                idle.Push(attempt);
                finished.Enqueue(assessment);
            });
        }

        /// <summary>Forgets the running action: it is neither scored nor saved. It also ends Watch.</summary>
        public void Cancel()
        {
            IsWatching = false;
            Drop();
        }

        /// <summary>Takes the oldest assessment that is ready. It also works after Dispose.</summary>
        public bool TryTake(out Assessment assessment) => finished.TryDequeue(out assessment);

        /// <summary>
        /// Asks for a score of the running action's last seconds, or with 0 of all of it so far. It is
        /// ignored while the request before it is still being worked on.
        /// </summary>
        public void RequestLive(double lastSeconds = 0)
        {
            if (current?.Stream != null) live.Request(worker, current.Stream, lastSeconds);
        }

        /// <summary>Takes a new live score of the running action. A refusal yields none.</summary>
        public bool TryTakeLive(out ScoreResult result) => live.TryTake(out result);

        /// <summary>Why TryTakeLive's latest answer in the running action was no score, or else Ok.</summary>
        public Status LiveStatus => live.LatestStatus;

        /// <summary>Cancels the running action, and waits until every ended one is scored and saved.</summary>
        public void Dispose()
        {
            if (disposed) return;
            disposed = true;
            Cancel();
            worker.Dispose();
            watcher?.Dispose();
            while (idle.TryPop(out Attempt attempt)) attempt.Dispose();
        }

        void Drop()
        {
            if (IsRunning) idle.Push(Stop());
        }

        Attempt Stop()
        {
            Attempt attempt = current;
            current = null;
            live.Forget();
            return attempt;
        }
    }
}

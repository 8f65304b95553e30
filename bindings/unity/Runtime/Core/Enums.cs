namespace SurgSdk
{
    /// <summary>How a call went. <see cref="Library.Message"/> gives each one's cause and remedy.</summary>
    public enum Status
    {
        Ok = 0,

        NullPointer = 1,
        BadArgument = 2,
        VersionMismatch = 3,
        OutOfMemory = 4,
        FileUnreadable = 5,
        NotAModel = 6,
        ModelDamaged = 7,
        ModelTooNew = 8,
        SelfTestFailed = 9,
        WrongFrameShape = 10,
        TimeNotFinite = 11,
        TimeBackwards = 12,
        ActionTooLong = 13,
        OutputTooSmall = 14,
        AxesUnknown = 15,
        TargetMissing = 20,
        TargetNotALine = 21,
        TargetNotFinite = 22,
        TargetBadNormal = 23,
        TargetUnits = 24,

        TooShort = 100,
        NotMoving = 101,
        TrackingLost = 102,
        ImplausibleUnits = 103,
        ImplausibleTiming = 104,
        UnfamiliarMotion = 105,
        RoundedPositions = 106,
        NoContact = 107,
    }

    /// <summary>The axes and units in which poses are given. The runtime converts them.</summary>
    public enum Axes
    {
        Model = 0,
        OpenXR = 1,
        Unity = 2,
        Unreal = 3,
        Ros = 4,
    }

    /// <summary>The instruction sets of the kernels. All give the same results.</summary>
    public enum Tier
    {
        Best = 0,
        Scalar = 1,
        Avx2 = 2,
        AvxVnni = 3,
        Avx512Vnni = 4,
        Neon = 5,
        NeonDotprod = 6,
        WasmSimd = 7,
    }

    /// <summary>The classical metrics of one tool, in seconds, metres and radians.</summary>
    public enum Metric
    {
        Time = 0,
        PathLength = 1,
        AngularPath = 2,
        MeanSpeed = 3,
        PeakSpeed = 4,
        IdleTime = 5,
        Movements = 6,
        Straightness = 7,
        Sparc = 8,
        LogJerk = 9,
        Coordination = 10,
    }
}

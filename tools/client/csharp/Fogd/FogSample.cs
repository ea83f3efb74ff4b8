using System;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#else
using Fogd.Geometry;
#endif

namespace Fogd
{
    /// <summary>What is special about a sample.</summary>
    [Flags]
    public enum FogSampleFlags
    {
        /// <summary>Nothing.</summary>
        None = 0,
        /// <summary>Do not join it to the sample before.</summary>
        Teleported = 1,
        /// <summary>Reveal nothing: dead, or on a taxi.</summary>
        Blind = 2,
    }

    /// <summary>Where a character was. An array of these goes to the core as it lies.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct FogSample
    {
        /// <summary>A positive id.</summary>
        public long Character;
        /// <summary>On your clock, best counted from 1970.</summary>
        public long TimeMs;
        /// <summary>In metres.</summary>
        public float X;
        /// <summary>The height.</summary>
        public float Y;
        /// <summary>In metres.</summary>
        public float Z;
        /// <summary>0 leaves it to the scene or the tier. A player may name no other.</summary>
        public float Radius;
        /// <summary>What is special about it.</summary>
        public FogSampleFlags Flags;

        /// <summary>A sample taken now.</summary>
        public FogSample(long character, Vector3 position)
            : this(character, position, DateTimeOffset.UtcNow.ToUnixTimeMilliseconds())
        {
        }

        /// <summary>A sample taken at a given time.</summary>
        public FogSample(long character, Vector3 position, long timeMs) : this()
        {
            Character = character;
            TimeMs = timeMs;
            X = position.x;
            Y = position.y;
            Z = position.z;
        }
    }
}

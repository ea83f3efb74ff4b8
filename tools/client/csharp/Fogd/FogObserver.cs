using System;
using Fogd.Interop;

namespace Fogd
{
    /// <summary>Someone who sees: a character, or a group with its members and wards.</summary>
    public struct FogObserver : IEquatable<FogObserver>
    {
        internal FogObserver(Whom whom, long id)
        {
            Whom = whom;
            Id = id;
        }

        /// <summary>The character's or the group's id.</summary>
        public long Id { get; }

        /// <summary>Which of the two it is.</summary>
        public bool IsGroup => Whom == Whom.Group;

        internal Whom Whom { get; }

        /// <summary>A character as an observer.</summary>
        public static FogObserver Character(long id) => new FogObserver(Whom.Character, id);

        /// <summary>A group as an observer.</summary>
        public static FogObserver Group(long id) => new FogObserver(Whom.Group, id);

        /// <summary>The same kind and id.</summary>
        public static bool operator ==(FogObserver left, FogObserver right) => left.Equals(right);

        /// <summary>Another kind or id.</summary>
        public static bool operator !=(FogObserver left, FogObserver right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(FogObserver other) => Whom == other.Whom && Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is FogObserver && Equals((FogObserver)obj);

        /// <inheritdoc/>
        public override int GetHashCode() => (IsGroup ? -Id : Id).GetHashCode();

        /// <summary>Such as "group 7".</summary>
        public override string ToString() => (IsGroup ? "group " : "character ") + Id;
    }
}

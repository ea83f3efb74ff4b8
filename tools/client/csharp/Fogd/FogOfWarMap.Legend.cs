using System;
using System.Collections.Generic;
using Fogd.Interop;

namespace Fogd
{
    // What comes with the fog. Each collection is a copy, made when first read after a change.
    public sealed unsafe partial class FogOfWarMap
    {
        private long[] groups;
        private Dictionary<string, string> perks;
        private FogLandmark[] landmarks;
        private ulong landmarkChanges;

        /// <summary>A snapshot may have added, changed or removed some of <see cref="Landmarks"/>.</summary>
        public event Action LandmarksChanged;

        /// <summary>The character's groups, whose ground is shown with its own.</summary>
        public IReadOnlyList<long> Groups => groups ?? (groups = CopyGroups());

        /// <summary>The value of each perk that the character's tier has.</summary>
        public IReadOnlyDictionary<string, string> Perks => perks ?? (perks = CopyPerks());

        /// <summary>The landmarks and regions on ground that the character or its groups have discovered.</summary>
        public IReadOnlyList<FogLandmark> Landmarks => landmarks ?? (landmarks = CopyLandmarks());

        private void RefreshFromSnapshot()
        {
            groups = null;
            perks = null;
            Refresh();
        }

        private long[] CopyGroups()
        {
            using (TakeTurn())
            {
                NativeMapInfo* now = Native.fog_map_get_info(handle);
                var copy = new long[(int)now->GroupCount];
                for (int i = 0; i < copy.Length; i++)
                {
                    copy[i] = now->Groups[i];
                }
                return copy;
            }
        }

        private Dictionary<string, string> CopyPerks()
        {
            using (TakeTurn())
            {
                NativeMapInfo* now = Native.fog_map_get_info(handle);
                var copy = new Dictionary<string, string>();
                for (int i = 0; i < (int)now->PerkCount; i++)
                {
                    copy[Utf8.Decode(now->Perks[i].Name)] = Utf8.Decode(now->Perks[i].Value);
                }
                return copy;
            }
        }

        private FogLandmark[] CopyLandmarks()
        {
            using (TakeTurn())
            {
                var copy = new FogLandmark[(int)Native.fog_map_get_info(handle)->LandmarkCount];
                for (int i = 0; i < copy.Length; i++)
                {
                    copy[i] = new FogLandmark(Native.fog_map_get_landmark(handle, (UIntPtr)i));
                }
                return copy;
            }
        }
    }
}

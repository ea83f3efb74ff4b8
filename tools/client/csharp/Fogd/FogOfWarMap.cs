using System;
using System.Runtime.InteropServices;
using Fogd.Interop;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#else
using Fogd.Geometry;
#endif

namespace Fogd
{
    /// <summary>
    /// One character's fog over one floor, with the members of FishMMO's class of this name. A map
    /// that is fed by snapshots has no cells until the first, and a new epoch may resize it.
    /// </summary>
    public sealed unsafe partial class FogOfWarMap : IDisposable
    {
        /// <summary>The fog of a cell that has never been seen.</summary>
        public const byte Unexplored = 255;

        /// <summary>The fog of a cell that is wholly explored.</summary>
        public const byte Explored = 0;

        private readonly MapHandle handle;
        private readonly FogClient client;
        private readonly SafeHandle gate;
        private NativeMapInfo info;
        private byte[] cells;

        /// <summary>All fog, with no tie to a daemon.</summary>
        public FogOfWarMap(Rect worldRect, float cellSize) : this(CreatePlain(worldRect, cellSize, null), null, null)
        {
        }

        internal FogOfWarMap(IntPtr map, FogClient client, ClientHandle clientHandle)
        {
            handle = new MapHandle(map, client == null);
            this.client = client;
            gate = (SafeHandle)clientHandle ?? handle;
            Refresh();
            IsDirty = false;
        }

        /// <summary>These cells have changed, by a snapshot or a local reveal. It ignores ClearDirty.</summary>
        public event Action<CellRect> Changed;

        /// <summary>The ground that the grid covers. Its y is the world's Z.</summary>
        public Rect WorldRect => new Rect(info.MinX, info.MinZ, info.Width, info.Depth);

        /// <summary>A cell's side, in metres.</summary>
        public float CellSize => info.CellSize;

        /// <summary>Cells along X.</summary>
        public int CellsX => info.CellsX;

        /// <summary>Cells along Z.</summary>
        public int CellsZ => info.CellsZ;

        /// <summary>
        /// The fog, in rows from the least Z. The array is made at first use and then kept current,
        /// until the map is resized. Only read it: writing changes nothing else.
        /// </summary>
        public byte[] Cells => cells ?? MakeCells();

        /// <summary>Whether any cell has changed since <see cref="ClearDirty"/>.</summary>
        public bool IsDirty { get; private set; }

        internal MapHandle Handle => handle;

        /// <summary>A map with a copy of these cells, or null unless they are exactly as many as its grid's.</summary>
        public static FogOfWarMap FromCells(Rect worldRect, float cellSize, byte[] cells)
        {
            using (var blank = new FogOfWarMap(worldRect, cellSize))
            {
                bool fits = cells != null && cells.Length == (long)blank.CellsX * blank.CellsZ;
                return fits ? new FogOfWarMap(CreatePlain(worldRect, cellSize, cells), null, null) : null;
            }
        }

        /// <summary>From 0 to 1. Off the grid is explored; before the first snapshot, nothing is.</summary>
        public float ExploredAt(Vector3 worldPosition)
        {
            using (TakeTurn())
            {
                return Native.fog_map_explored_at(handle, worldPosition.x, worldPosition.z);
            }
        }

        /// <summary>Whether a position is more than half explored.</summary>
        public bool IsDiscovered(Vector3 worldPosition)
        {
            using (TakeTurn())
            {
                return Native.fog_map_is_discovered(handle, worldPosition.x, worldPosition.z) != 0;
            }
        }

        /// <summary>From 0 to 1, local reveals included. It is kept as the map changes, so it costs nothing.</summary>
        public float ExploredFraction() => (float)info.ExploredFraction;

        /// <summary>A position's cell, and whether that is on the grid.</summary>
        public bool TryGetCell(Vector3 worldPosition, out int x, out int z)
        {
            x = CellAlong(worldPosition.x, info.MinX);
            z = CellAlong(worldPosition.z, info.MinZ);
            return x >= 0 && x < CellsX && z >= 0 && z < CellsZ;
        }

        /// <summary>Resets <see cref="IsDirty"/>.</summary>
        public void ClearDirty() => IsDirty = false;

        /// <summary>
        /// Lifts the fog from a disc, and says whether any cell changed, as none can before the first
        /// snapshot. This is only drawn: it is never sent, earns nothing, and ignores walls.
        /// </summary>
        public bool Reveal(Vector3 worldPosition, float radius)
        {
            NativeError error;
            using (TakeTurn())
            {
                if (!IsLoaded || radius <= 0)
                {
                    return false;
                }
                long before = Native.fog_map_get_info(handle)->Coverage;
                Native.Check(Native.fog_map_reveal(handle, worldPosition.x, worldPosition.z, radius, &error), &error);
                bool hasChanged = Native.fog_map_get_info(handle)->Coverage != before;
                Refresh();
                return hasChanged;
            }
        }

        /// <summary>Lifts all the fog, which too is only drawn. Throws before the first snapshot.</summary>
        public void RevealAll()
        {
            NativeError error;
            using (TakeTurn())
            {
                Native.Check(Native.fog_map_reveal_all(handle, &error), &error);
                IsDirty = true;
                Refresh();
            }
        }

        /// <summary>Takes back what <see cref="Reveal"/> and <see cref="RevealAll"/> lifted.</summary>
        public void DropReveals()
        {
            using (TakeTurn())
            {
                Native.fog_map_drop_reveals(handle);
                Refresh();
            }
        }

        /// <summary>Ends a subscription. Any other map may be left to the garbage collector.</summary>
        public void Dispose()
        {
            if (handle.IsClosed)
            {
                return;
            }
            using (TakeTurn())
            {
                client?.Unsubscribe(handle.DangerousGetHandle());
                handle.Dispose();
            }
        }

        private static IntPtr CreatePlain(Rect worldRect, float cellSize, byte[] cells)
        {
            var geometry = new NativeGeometry
            {
                MinX = worldRect.xMin,
                MinZ = worldRect.yMin,
                Width = worldRect.width,
                Depth = worldRect.height,
                CellSize = cellSize,
            };
            IntPtr map;
            NativeError error;
            fixed (byte* first = cells)
            {
                var count = (UIntPtr)(cells?.Length ?? 0);
                Native.Check(Native.fog_map_create_plain(&geometry, first, count, &map, &error), &error);
            }
            return map;
        }

        internal Turn TakeTurn() => new Turn(gate, handle, nameof(FogOfWarMap));

        // Each cast rounds to float32, as the daemon does; a runtime may otherwise keep more digits.
        private int CellAlong(float position, float least)
        {
            double cell = Math.Floor((float)((float)(position - least) / CellSize));
            return cell >= int.MinValue && cell <= int.MaxValue ? (int)cell : int.MinValue;
        }

        private byte[] MakeCells()
        {
            using (TakeTurn())
            {
                NativeMapInfo* now = Native.fog_map_get_info(handle);
                long count = (long)now->CellsX * now->CellsZ;
                if (count >= int.MaxValue)
                {
                    throw new FogException(FogStatus.OverLimit, $"{count} cells do not fit an array; use ExploredAt");
                }
                info = *now;
                cells = new byte[count];
                CopyCells(new CellRect(0, 0, CellsX, CellsZ));
                return cells;
            }
        }

        private void CopyCells(CellRect part)
        {
            NativeError error;
            fixed (byte* first = cells)
            {
                byte* corner = first + (long)part.Z * CellsX + part.X;
                Native.Check(Native.fog_map_copy_cells(handle, &part, corner, (UIntPtr)CellsX, &error), &error);
            }
        }

        /// <summary>Catches up with the core, and then tells the game.</summary>
        private void Refresh()
        {
            NativeMapInfo* now = Native.fog_map_get_info(handle);
            if (now->CellsX != CellsX || now->CellsZ != CellsZ)
            {
                cells = null;
            }
            bool hasOtherLandmarks = now->LandmarkChanges != landmarkChanges;
            landmarkChanges = now->LandmarkChanges;
            landmarks = hasOtherLandmarks ? null : landmarks;
            info = *now;
            Realm = string.IsNullOrEmpty(Realm) ? Utf8.Decode(now->Realm) : Realm;
            Scene = string.IsNullOrEmpty(Scene) ? Utf8.Decode(now->Scene) : Scene;

            CellRect dirty;
            if (Native.fog_map_dirty(handle, &dirty) != 0)
            {
                Native.fog_map_clear_dirty(handle);
                if (cells != null)
                {
                    CopyCells(dirty);
                }
                IsDirty = true;
                Changed?.Invoke(dirty);
            }
            if (hasOtherLandmarks)
            {
                LandmarksChanged?.Invoke();
            }
        }
    }
}

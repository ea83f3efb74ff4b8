// This sample has never run in Unity. It is compiled and tested against a small mock of UnityEngine.
using System;
using System.Runtime.CompilerServices;
using UnityEngine;

namespace Fogd
{
    /// <summary>A map as a white texture whose alpha is the fog, with +Z up. Use it on the main thread.</summary>
    public static class FogTexture
    {
        /// <summary>The least alpha of ground that is explored, but not visible now.</summary>
        public const byte Remembered = 150;

        private static readonly byte[] Shades = { FogOfWarMap.Unexplored, Remembered, 0 };

        private static readonly ConditionalWeakTable<FogOfWarMap, Fader> Faders =
            new ConditionalWeakTable<FogOfWarMap, Fader>();

        /// <summary>
        /// Call it each frame that the map is drawn. Changed cells fade, taking at most
        /// <paramref name="fadeSeconds"/>. Null before the first snapshot; a resize makes a new texture.
        /// With a view it shows three states: clear where visible, dim where explored, and opaque elsewhere.
        /// </summary>
        public static Texture2D GetTexture(this FogOfWarMap map, float fadeSeconds = 0, FogView view = null)
        {
            return map.IsLoaded ? Faders.GetValue(map, key => new Fader(key)).Draw(fadeSeconds, view) : null;
        }

        /// <summary>Destroys the texture, which the garbage collector would not.</summary>
        public static void ReleaseTexture(this FogOfWarMap map)
        {
            Fader fader;
            if (Faders.TryGetValue(map, out fader))
            {
                Faders.Remove(map);
                fader.Release();
            }
        }

        private sealed class Fader
        {
            private readonly FogOfWarMap map;
            private FogView view;
            private byte[] shaded;
            private Texture2D texture;
            private Color32[] pixels;
            private CellRect fading;
            private double drawnAt;
            private double levelsDue;

            internal Fader(FogOfWarMap map)
            {
                this.map = map;
                map.Changed += Include;
            }

            internal Texture2D Draw(float fadeSeconds, FogView wanted)
            {
                Follow(wanted);
                double elapsed = Time.unscaledTimeAsDouble - drawnAt;
                drawnAt = Time.unscaledTimeAsDouble;
                if (texture == null || texture.width != map.CellsX || texture.height != map.CellsZ)
                {
                    Create();
                    fadeSeconds = 0;
                }
                if (fading.Width > 0)
                {
                    // The fraction carries over, or a slow fade would stall at a high frame rate.
                    levelsDue = fadeSeconds > 0 ? Math.Min(255, levelsDue + 255 * elapsed / fadeSeconds) : 255;
                    Step((int)levelsDue);
                    levelsDue %= 1;
                    texture.SetPixels32(pixels);
                    texture.Apply(false);
                }
                return texture;
            }

            internal void Release()
            {
                Follow(null);
                map.Changed -= Include;
                UnityEngine.Object.Destroy(texture);
            }

            private void Follow(FogView wanted)
            {
                if (wanted == view)
                {
                    return;
                }
                if (view != null)
                {
                    view.Changed -= Include;
                }
                view = wanted;
                if (view != null)
                {
                    view.Changed += Include;
                }
                Include(new CellRect(0, 0, map.CellsX, map.CellsZ));
            }

            private void Create()
            {
                if (texture != null)
                {
                    UnityEngine.Object.Destroy(texture);
                }
                texture = new Texture2D(map.CellsX, map.CellsZ, TextureFormat.RGBA32, false, true)
                {
                    filterMode = FilterMode.Bilinear,
                    wrapMode = TextureWrapMode.Clamp,
                };
                pixels = new Color32[map.Cells.Length];
                shaded = new byte[pixels.Length];
                fading = new CellRect(0, 0, map.CellsX, map.CellsZ);
            }

            private void Include(CellRect changed)
            {
                if (changed.Width == 0)
                {
                    return;
                }
                CellRect held = fading.Width > 0 ? fading : changed;
                int x = Math.Min(held.X, changed.X);
                int z = Math.Min(held.Z, changed.Z);
                fading = new CellRect(x, z, Math.Max(held.X + held.Width, changed.X + changed.Width) - x,
                                      Math.Max(held.Z + held.Depth, changed.Z + changed.Depth) - z);
            }

            // Explored ground keeps the map's soft edge.
            private int Goal(int i) =>
                view == null ? map.Cells[i] : shaded[i] == 0 ? 0 : Math.Max(shaded[i], map.Cells[i]);

            // Only the cells that still differ are looked at next time.
            private void Step(int levels)
            {
                var block = new CellRect(fading.X, fading.Z,
                                         Math.Max(0, Math.Min(fading.Width, map.CellsX - fading.X)),
                                         Math.Max(0, Math.Min(fading.Depth, map.CellsZ - fading.Z)));
                fading = default(CellRect);
                view?.CopyStates(map, block, shaded, Shades);
                for (int z = block.Z; z < block.Z + block.Depth; z++)
                {
                    for (int x = block.X; x < block.X + block.Width; x++)
                    {
                        int i = z * map.CellsX + x;
                        int goal = Goal(i);
                        int alpha = pixels[i].a + Math.Max(-levels, Math.Min(levels, goal - pixels[i].a));
                        pixels[i] = new Color32(255, 255, 255, (byte)alpha);
                        if (alpha != goal)
                        {
                            Include(new CellRect(x, z, 1, 1));
                        }
                    }
                }
            }
        }
    }
}

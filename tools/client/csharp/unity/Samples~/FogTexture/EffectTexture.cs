// This sample has never run in Unity. It is compiled and tested against a small mock of UnityEngine.
using System;
using UnityEngine;

namespace Fogd
{
    /// <summary>
    /// One layer, such as smoke, as a white texture whose alpha is its value. It lies on the map as the fog's
    /// does; tint it with the material. Use it on the main thread.
    /// </summary>
    public sealed class EffectTexture : IDisposable
    {
        private readonly FogView view;
        private readonly FogOfWarMap map;
        private readonly string layer;
        private Texture2D texture;
        private Color32[] pixels;
        private byte[] values;
        private CellRect drawn;
        private bool isStale;

        /// <summary>The view must have been made with effects.</summary>
        public EffectTexture(FogView view, FogOfWarMap map, string layer)
        {
            this.view = view;
            this.map = map;
            this.layer = layer;
            view.EffectsChanged += MarkStale;
        }

        /// <summary>Call it each frame. Null before the map's first snapshot; a resize makes a new texture.</summary>
        public Texture2D Draw()
        {
            if (map.IsLoaded && (texture == null || texture.width != map.CellsX || texture.height != map.CellsZ))
            {
                Create();
            }
            if (texture != null && isStale)
            {
                float blend = view.Blend;
                isStale = blend < 1;
                // Only visible cells have values, so the rest of the map is never looked at.
                CellRect seen = VisibleRows();
                Paint(drawn, blend);
                if (seen.Z != drawn.Z || seen.Depth != drawn.Depth)
                {
                    Paint(seen, blend);
                }
                drawn = seen;
                texture.SetPixels32(pixels);
                texture.Apply(false);
            }
            return texture;
        }

        /// <summary>Destroys the texture, which the garbage collector would not.</summary>
        public void Dispose()
        {
            view.EffectsChanged -= MarkStale;
            DestroyTexture();
        }

        private void MarkStale() => isStale = true;

        private void DestroyTexture()
        {
            if (texture != null)
            {
                UnityEngine.Object.Destroy(texture);
                texture = null;
            }
        }

        private void Create()
        {
            DestroyTexture();
            texture = new Texture2D(map.CellsX, map.CellsZ, TextureFormat.RGBA32, false, true);
            texture.filterMode = FilterMode.Bilinear;
            texture.wrapMode = TextureWrapMode.Clamp;
            values = new byte[map.CellsX * map.CellsZ];
            pixels = new Color32[values.Length];
            drawn = new CellRect(0, 0, map.CellsX, map.CellsZ);
            isStale = true;
        }

        private CellRect VisibleRows()
        {
            if (view.RunCount == 0 || view.CellsX != map.CellsX)
            {
                return default(CellRect);
            }
            int first = (int)(view.GetRun(0).First / map.CellsX);
            int end = Math.Min((int)(view.GetRun(view.RunCount - 1).First / map.CellsX) + 1, map.CellsZ);
            return first < end ? new CellRect(0, first, map.CellsX, end - first) : default(CellRect);
        }

        private void Paint(CellRect rows, float blend)
        {
            view.CopyEffect(map, layer, rows, values, blend);
            for (int i = rows.Z * rows.Width; i < (rows.Z + rows.Depth) * rows.Width; i++)
            {
                pixels[i] = new Color32(255, 255, 255, values[i]);
            }
        }
    }
}

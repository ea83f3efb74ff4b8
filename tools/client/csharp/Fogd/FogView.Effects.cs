using System;
using Fogd.Interop;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#else
using Fogd.Geometry;
#endif

namespace Fogd
{
    // The layers' values, who is in which effect, and how the triggers stand.
    public sealed unsafe partial class FogView
    {
        private byte[] nameText; // Reused, so that asking each frame makes no garbage.

        /// <summary>The layers' values have changed. Draw until <see cref="Blend"/> is 1.</summary>
        public event Action EffectsChanged;

        /// <summary>A character has come into a layer's effect.</summary>
        public event Action<long, string> EffectEntered;

        /// <summary>A character has left it. For any one pair, the two take turns.</summary>
        public event Action<long, string> EffectLeft;

        /// <summary>A trigger has fired, this many times since last told. Never for times before the watch.</summary>
        public event Action<string, long> TriggerFired;

        /// <summary>A trigger was found holding with no new firing to tell of, as by a new watch.</summary>
        public event Action<string> TriggerHeld;

        /// <summary>After either of those, it has stopped holding.</summary>
        public event Action<string> TriggerReleased;

        /// <summary>The later of the two steps of the weather that are held.</summary>
        public ulong Step => Info.Step;

        /// <summary>The time between steps.</summary>
        public TimeSpan StepTime => TimeSpan.FromMilliseconds(Info.StepMs);

        /// <summary>The blend to draw now: 0, the earlier step, when the later comes, and 1 a StepTime on.</summary>
        public float Blend
        {
            get
            {
                using (TakeTurn())
                {
                    return Native.fog_view_blend_at(handle, client.NowMs);
                }
            }
        }

        /// <summary>A copy of the names of the layers that are above 0 in either step, in order.</summary>
        public string[] GetLayers()
        {
            using (TakeTurn())
            {
                var layers = new string[(int)info->LayerCount];
                for (int i = 0; i < layers.Length; i++)
                {
                    layers[i] = Utf8.Decode(info->Layers[i]);
                }
                return layers;
            }
        }

        /// <summary>
        /// A layer's value, from 0 to 1, smoothed between the centres of visible cells. 0 out of sight. With no
        /// blend given, it is as of now.
        /// </summary>
        public float EffectAt(FogOfWarMap map, string layer, Vector3 worldPosition, float? blend = null)
        {
            using (TakeTurn())
            using (TurnOf(map))
            {
                fixed (byte* name = Encode(layer, nameof(layer)))
                {
                    return Native.fog_view_effect_at(handle, map.Handle, name, worldPosition.x, worldPosition.z,
                                                     blend ?? Blend);
                }
            }
        }

        /// <summary>As <see cref="CopyStates"/>, but each byte is a layer's value: 255 for 1, 0 out of sight.</summary>
        public void CopyEffect(FogOfWarMap map, string layer, CellRect block, byte[] cells, float? blend = null)
        {
            NativeError error;
            using (TakeTurn())
            using (TurnOf(map))
            {
                int stride = GridOf(map, cells)->CellsX;
                fixed (byte* first = cells, name = Encode(layer, nameof(layer)))
                {
                    Native.Check(Native.fog_view_copy_effect(handle, map.Handle, name, blend ?? Blend, &block,
                                                             first + (long)block.Z * stride + block.X,
                                                             (UIntPtr)stride, &error), &error);
                }
            }
        }

        /// <summary>Known to a view of that character, or of its instance, with effects or not.</summary>
        public bool IsInEffect(long character, string layer)
        {
            using (TakeTurn())
            {
                fixed (byte* name = Encode(layer, nameof(layer)))
                {
                    return Native.fog_view_is_in_effect(handle, character, name) != 0;
                }
            }
        }

        /// <summary>Known to a view of an instance.</summary>
        public bool TriggerHolds(string id) => FindTrigger(id, null);

        /// <summary>How often it has fired in all, before the watch too.</summary>
        public long FiringsOf(string id)
        {
            long firings;
            FindTrigger(id, &firings);
            return firings;
        }

        private bool FindTrigger(string id, long* firings)
        {
            using (TakeTurn())
            {
                fixed (byte* name = Encode(id, nameof(id)))
                {
                    return Native.fog_view_trigger_holds(handle, name, firings) != 0;
                }
            }
        }

        private byte[] Encode(string text, string name)
        {
            if (text == null)
            {
                throw new ArgumentNullException(name);
            }
            Utf8.Encode(text, ref nameText);
            return nameText;
        }

        private void RaiseWeather(NativeEvent* news)
        {
            string text = Utf8.Decode(news->Text);
            switch (news->Type)
            {
                case EventType.Effects:
                    EffectsChanged?.Invoke();
                    break;
                case EventType.EffectEntered:
                    EffectEntered?.Invoke(news->Character, text);
                    break;
                case EventType.EffectLeft:
                    EffectLeft?.Invoke(news->Character, text);
                    break;
                case EventType.TriggerFired:
                    TriggerFired?.Invoke(text, news->Count);
                    break;
                case EventType.TriggerHolds:
                    TriggerHeld?.Invoke(text);
                    break;
                case EventType.TriggerReleased:
                    TriggerReleased?.Invoke(text);
                    break;
            }
        }
    }
}

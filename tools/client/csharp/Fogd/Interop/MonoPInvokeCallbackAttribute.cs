#if !UNITY_5_3_OR_NEWER
using System;

namespace AOT
{
    /// <summary>Ahead-of-time compilers know this attribute by its name. Unity has its own.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type)
        {
            DelegateType = type;
        }

        public Type DelegateType { get; }
    }
}
#endif

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace Fogd.Tests
{
    /// <summary>
    /// Runs each public static method of each class named *Tests, or those whose name holds $FOG_TEST.
    /// $FOG_BUILD holds the programs, and $FOG_EXAMPLE is how to start one: "mono DIR/{0}.exe".
    /// </summary>
    internal static class Runner
    {
        private static readonly Stack<IDisposable> Owned = new Stack<IDisposable>();

        /// <summary>The running test's own folder.</summary>
        internal static string Folder { get; private set; }

        /// <summary>Disposes of it when the test ends.</summary>
        internal static T Own<T>(T thing) where T : IDisposable
        {
            Owned.Push(thing);
            return thing;
        }

        private static int Main()
        {
            string wanted = Environment.GetEnvironmentVariable("FOG_TEST") ?? "";
            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => (test.DeclaringType.Name + "." + test.Name).Contains(wanted)).ToArray();
            var clock = Stopwatch.StartNew();
            int failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"{typeof(Runner).Assembly.GetName().Name}: {tests.Length} tests, {failures} failed, " +
                              $"{clock.Elapsed.TotalSeconds:F1} s");
            return failures == 0 && (tests.Length > 0 || wanted != "") ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            Folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), "fog-" +
                Path.GetRandomFileName())).FullName;
            Exception fault = null;
            var thread = new Thread(() => fault = Try(test)) { IsBackground = true };
            thread.Start();
            if (!thread.Join(TimeSpan.FromMinutes(2)))
            {
                Console.WriteLine($"FAILED {test.Name}: it is stuck");
                Owned.OfType<Child>().ToList().ForEach(child => child.Kill());
                Environment.Exit(1);
            }
            Directory.Delete(Folder, true);
            if (fault != null)
            {
                Console.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {fault}");
            }
            return fault == null;
        }

        private static Exception Try(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return null;
            }
            catch (TargetInvocationException fault)
            {
                return fault.InnerException;
            }
            finally
            {
                while (Owned.Count > 0)
                {
                    Owned.Pop().Dispose();
                }
            }
        }
    }
}

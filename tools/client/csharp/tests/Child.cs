using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Linq;

namespace Fogd.Tests
{
    /// <summary>A program that a test started, with both its outputs as one run of lines.</summary>
    internal sealed class Child : IDisposable
    {
        private readonly Process process;
        private readonly BlockingCollection<string> lines = new BlockingCollection<string>();

        /// <summary>The shell execs the command. Its arguments may hold spaces, but no quotes.</summary>
        internal Child(string command, params string[] arguments)
        {
            string words = string.Concat(arguments.Select(word => " '" + word + "'"));
            var start = new ProcessStartInfo("/bin/sh", $"-c \"exec {command}{words} 2>&1\"")
            {
                UseShellExecute = false,
                RedirectStandardOutput = true,
            };
            process = Process.Start(start);
            process.OutputDataReceived += (sender, line) =>
            {
                if (line.Data == null)
                {
                    lines.CompleteAdding();
                }
                else
                {
                    lines.Add(line.Data);
                }
            };
            process.BeginOutputReadLine();
            Runner.Own(this);
        }

        /// <summary>Starts one of the examples, with NAME=VALUE settings.</summary>
        internal static Child Example(string name, string settings, params string[] arguments) =>
            new Child($"env {settings} " + string.Format(Environment.GetEnvironmentVariable("FOG_EXAMPLE"), name),
                      arguments);

        /// <summary>Reads on to the next line that holds this text.</summary>
        internal string Await(string text)
        {
            string seen = "";
            string line;
            while (lines.TryTake(out line, Check.Patience))
            {
                if (line.Contains(text))
                {
                    return line;
                }
                seen += line + "\n";
            }
            throw new InvalidOperationException($"no \"{text}\" came in: {seen}");
        }

        /// <summary>Awaits its end, and returns the output that has not been read.</summary>
        internal string Finish(int exitCode = 0)
        {
            string output = string.Join("\n", lines.GetConsumingEnumerable());
            process.WaitForExit();
            Check.That(process.ExitCode == exitCode, $"exit code {process.ExitCode} is {exitCode}: {output}");
            return output;
        }

        internal void Signal(string name) => new Child($"sh -c 'kill -{name} {process.Id}'").Finish();

        internal void Kill()
        {
            if (!process.HasExited)
            {
                process.Kill();
            }
            process.WaitForExit();
        }

        public void Dispose() => Kill();
    }
}

using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

/// <summary>Just enough of SQLite for the example to need no package. A game has its own driver.</summary>
internal sealed class Sqlite : IDisposable
{
    private const string Library = "sqlite3";
    private const int Ok = 0;
    private const int Row = 100;
    private const int Done = 101;
    private static readonly IntPtr Transient = new IntPtr(-1);

    private readonly string path;
    private readonly IntPtr database;

    internal Sqlite(string path)
    {
        this.path = path;
        Check(sqlite3_open(Encoding.UTF8.GetBytes(path + "\0"), out database));
    }

    /// <summary>Runs a statement with strings and longs. Returns its last row's first value, or null.</summary>
    internal string Run(string sql, params object[] values)
    {
        IntPtr statement;
        Check(sqlite3_prepare16_v2(database, sql, -1, out statement, IntPtr.Zero));
        try
        {
            for (int i = 0; i < values.Length; i++)
            {
                Check(values[i] is long
                    ? sqlite3_bind_int64(statement, i + 1, (long)values[i])
                    : sqlite3_bind_text16(statement, i + 1, (string)values[i], -1, Transient));
            }
            string value = null;
            while (Check(sqlite3_step(statement)) == Row)
            {
                value = Marshal.PtrToStringUni(sqlite3_column_text16(statement, 0));
            }
            return value;
        }
        finally
        {
            sqlite3_finalize(statement);
        }
    }

    public void Dispose() => sqlite3_close_v2(database);

    private int Check(int result)
    {
        if (result != Ok && result != Row && result != Done)
        {
            throw new IOException(path + ": " + Marshal.PtrToStringUni(sqlite3_errmsg16(database)));
        }
        return result;
    }

    [DllImport(Library)]
    private static extern int sqlite3_open(byte[] path, out IntPtr database);

    [DllImport(Library)]
    private static extern int sqlite3_close_v2(IntPtr database);

    [DllImport(Library)]
    private static extern IntPtr sqlite3_errmsg16(IntPtr database);

    [DllImport(Library, CharSet = CharSet.Unicode, ExactSpelling = true)]
    private static extern int sqlite3_prepare16_v2(
        IntPtr database, string sql, int size, out IntPtr statement, IntPtr tail);

    [DllImport(Library)]
    private static extern int sqlite3_bind_int64(IntPtr statement, int index, long value);

    [DllImport(Library, CharSet = CharSet.Unicode, ExactSpelling = true)]
    private static extern int sqlite3_bind_text16(IntPtr statement, int index, string value, int size, IntPtr free);

    [DllImport(Library)]
    private static extern int sqlite3_step(IntPtr statement);

    [DllImport(Library)]
    private static extern IntPtr sqlite3_column_text16(IntPtr statement, int column);

    [DllImport(Library)]
    private static extern int sqlite3_finalize(IntPtr statement);
}

#include "store/audit.h"

#include "store/schema.h"
#include "support/test.h"

static void note(struct database *database, int64_t time_ms, const char *action)
{
    const struct audit_entry entry = audit_begin(time_ms, "uid:0", "uid:0", action);
    audit_append(database, &entry);
}

START_TEST(a_restore_keeps_later_entries_whatever_the_clock_did)
{
    struct fog_error error;
    struct database live;
    struct database backup;
    ASSERT_OK(schema_open(&live, test_path("live.db"), 1, &error));
    ASSERT_OK(schema_open(&backup, test_path("backup.db"), 1, &error));
    note(&backup, 500, "token");
    note(&live, 500, "token");
    note(&live, 500, "kick");
    note(&live, 100, "rotate");

    audit_copy_later(&live, &backup);
    struct audit_row rows[4];
    ck_assert_uint_eq(audit_read(&backup, INT64_MAX, rows, COUNT_OF(rows)), 3);
    ck_assert_str_eq(rows[0].entry.action, "rotate");
    ck_assert_str_eq(rows[1].entry.action, "kick");
    database_close(&live);
    database_close(&backup);
}
END_TEST

TEST_MAIN(a_restore_keeps_later_entries_whatever_the_clock_did)

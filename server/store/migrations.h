/* The files in migrations/, built in. A database's user_version is how many it has had. */
#ifndef FOG_STORE_MIGRATIONS_H
#define FOG_STORE_MIGRATIONS_H

extern const char *const migration_scripts[];
extern const int migration_count;

#endif

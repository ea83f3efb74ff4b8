/*
 * How a column spells what could be read two ways, such as 1,234 or 01/02/2024.
 *
 * Parsers note the habits that plain values show, and guess at the others. Once the whole file is
 * read, its reader settles each guess, and reads the file again if one was wrong.
 */
#ifndef FOG_FORMATS_CSV_HABIT_H
#define FOG_FORMATS_CSV_HABIT_H

enum csv_habit {
    HABIT_DECIMAL_POINT = 1,
    HABIT_DECIMAL_COMMA = 2,
    HABIT_DAY_FIRST = 4,
    HABIT_MONTH_FIRST = 8,

    HABITS_OF_NUMBERS = HABIT_DECIMAL_POINT | HABIT_DECIMAL_COMMA,
    HABITS_OF_DATES = HABIT_DAY_FIRST | HABIT_MONTH_FIRST,
};

/* Sets of enum csv_habit. Empty when zeroed. */
struct csv_habits {
    unsigned known;
    unsigned shown;
    unsigned guessed;
};

/* For a value that fits both habits of a kind: the known one, or else `guess`. */
static inline unsigned csv_habit_choose(struct csv_habits *habits, unsigned kind, unsigned guess)
{
    if ((habits->known & kind) != 0) {
        return habits->known & kind;
    }
    habits->guessed |= guess;
    return guess;
}

/* The habit of that kind in `set`, or 0 if the set has neither or both. */
static inline unsigned csv_habit_sole(unsigned set, unsigned kind)
{
    return (set & kind) == kind ? 0 : set & kind;
}

#endif

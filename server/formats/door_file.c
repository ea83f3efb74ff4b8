#include "formats/door_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/csv_number.h"
#include "formats/csv_table.h"
#include "rules/trail.h"
#include "sight/barrier.h"
#include "sight/layout.h"

/* From X to FLOOR they are numbers. */
enum column {
    ID,
    X,
    Y,
    Z,
    WIDTH,
    DEPTH,
    TO_X,
    TO_Z,
    FLOOR,
    OPEN,
    COLUMNS
};

static const struct csv_column columns[COLUMNS] = {
    {"id", NULL, true},     {"x", "m", true},      {"y", "m", false},    {"z", "m", true},
    {"width", "m", false},  {"depth", "m", false}, {"to_x", "m", false}, {"to_z", "m", false},
    {"floor", NULL, false}, {"open", NULL, false},
};

static const double most_metres = 1e9;

struct door_reader {
    const struct scene_plan *plan;
    struct layout *layout;
    struct csv_habits habits;
    struct walls *claimed[LIMIT_FLOORS]; /* The pieces of the doors so far. */
};

static bool is_given(const char *cell)
{
    return cell != NULL && cell[0] != '\0';
}

/* An empty cell is NAN. */
static enum fog_status read_numbers(struct door_reader *reader, const char *const *cells,
                                    double *numbers, struct fog_error *error)
{
    for (size_t i = X; i <= FLOOR; i++) {
        char plain[CSV_NUMBER_SIZE];
        numbers[i] = NAN;
        if (is_given(cells[i]) && !(csv_number_respell(cells[i], &reader->habits, plain) &&
                                    text_to_double(plain, &numbers[i]))) {
            return error_fail(error, FOG_INVALID, "%s is \"%.60s\", not a number", columns[i].name,
                              cells[i]);
        }
        if (fabs(numbers[i]) > most_metres) {
            return error_fail(error, FOG_OVER_LIMIT, "%s is %s, and the limit is %g",
                              columns[i].name, cells[i], most_metres);
        }
    }
    return FOG_OK;
}

static enum fog_status read_shape(const double *numbers, struct barrier *shape,
                                  struct fog_error *error)
{
    if (isnan(numbers[X]) || isnan(numbers[Z])) {
        return error_fail(error, FOG_INVALID, "a door needs a value for x and for z");
    }
    /* A spreadsheet's unused cells are often filled with 0. */
    const bool has_size = fabs(numbers[WIDTH]) > 0 || fabs(numbers[DEPTH]) > 0;
    const bool has_end = fabs(numbers[TO_X]) > 0 || fabs(numbers[TO_Z]) > 0;
    const bool is_block = numbers[WIDTH] > 0 && numbers[DEPTH] > 0 && !has_end;
    const bool is_line = !isnan(numbers[TO_X]) && !isnan(numbers[TO_Z]) && !has_size;
    if (!is_block && !is_line) {
        return error_fail(error, FOG_INVALID,
                          "a door needs either a width and a depth above 0, for a block, or to_x "
                          "and to_z, for a line");
    }
    *shape = (struct barrier){
        .kind = is_block ? BARRIER_BLOCK : BARRIER_LINE,
        .from_x = (float)numbers[X],
        .from_z = (float)numbers[Z],
        .to_x = (float)(is_block ? numbers[X] + numbers[WIDTH] : numbers[TO_X]),
        .to_z = (float)(is_block ? numbers[Z] + numbers[DEPTH] : numbers[TO_Z]),
    };
    return FOG_OK;
}

static enum fog_status read_floor(const struct scene_rules *rules, const double *numbers,
                                  uint32_t *found, struct fog_error *error)
{
    const double number = numbers[FLOOR];
    if (isnan(number)) {
        *found = trail_find_floor(rules, isnan(numbers[Y]) ? 0 : (float)numbers[Y]);
    } else if (number >= 0 && number < rules->floor_count && number == floor(number)) {
        *found = (uint32_t)number;
    } else {
        return error_fail(error, FOG_INVALID, "the scene has no floor %g; its floors are 0 to %u",
                          number, rules->floor_count - 1);
    }
    return FOG_OK;
}

static enum fog_status set_pieces(struct walls *walls, const struct wall_pieces *pieces,
                                  bool is_there)
{
    enum fog_status status = FOG_OK;
    for (size_t i = 0; i < pieces->count && status == FOG_OK; i++) {
        status = walls_set(walls, pieces->items[i], is_there);
    }
    return status;
}

/* Gives the floor walls if it has none, and notes the doors that its map came with. */
static enum fog_status prepare_floor(struct door_reader *reader, uint32_t floor)
{
    struct layout *layout = reader->layout;
    if (reader->claimed[floor] != NULL) {
        return FOG_OK;
    }
    if (layout->walls[floor] == NULL) {
        layout->walls[floor] = walls_create(&reader->plan->geometry);
    }
    struct walls *claimed = reader->claimed[floor] = walls_create(&reader->plan->geometry);
    enum fog_status status = claimed && layout->walls[floor] ? FOG_OK : FOG_NO_MEMORY;
    for (size_t i = 0; i < layout->doors.count && status == FOG_OK; i++) {
        if (layout->doors.items[i].floor == floor) {
            status = set_pieces(claimed, &layout->doors.items[i].pieces, true);
        }
    }
    return status;
}

static const char *name_owner(const struct layout *layout, uint32_t floor, struct wall_piece piece)
{
    for (const struct door *door = layout->doors.items;; door++) {
        for (size_t i = 0; i < door->pieces.count && door->floor == floor; i++) {
            if (memcmp(&door->pieces.items[i], &piece, sizeof piece) == 0) {
                return door->id;
            }
        }
    }
}

static enum fog_status clear_piece(struct walls *walls, const struct walls *claimed,
                                   enum wall_kind kind, uint32_t x, uint32_t z)
{
    const struct wall_piece piece = {{x, z}, kind};
    return x >= walls->cells_x || z >= walls->cells_z || walls_have(claimed, kind, piece.cell)
               ? FOG_OK
               : walls_set(walls, piece, false);
}

/* A solid cell loses the thin walls around it, and a thin wall the solid cells beside it. */
static enum fog_status cut_around(struct walls *walls, const struct walls *claimed,
                                  struct wall_piece piece)
{
    const struct cell at = piece.cell;
    enum fog_status status = FOG_OK;
    for (uint32_t step = 0; step < 2 && status == FOG_OK; step++) {
        if (piece.kind != WALL_SOLID) {
            status =
                clear_piece(walls, claimed, WALL_SOLID, at.x - step * (piece.kind == WALL_LOW_X),
                            at.z - step * (piece.kind == WALL_LOW_Z));
        } else if ((status = clear_piece(walls, claimed, WALL_LOW_X, at.x + step, at.z)) ==
                   FOG_OK) {
            status = clear_piece(walls, claimed, WALL_LOW_Z, at.x, at.z + step);
        }
    }
    return status;
}

static enum fog_status claim(struct door_reader *reader, const struct door *door,
                             struct fog_error *error)
{
    struct walls *claimed = reader->claimed[door->floor];
    for (size_t i = 0; i < door->pieces.count; i++) {
        const struct wall_piece piece = door->pieces.items[i];
        if (walls_have(claimed, piece.kind, piece.cell)) {
            return error_fail(error, FOG_INVALID, "it overlaps the door %s; move or remove one",
                              name_owner(reader->layout, door->floor, piece));
        }
        if (cut_around(reader->layout->walls[door->floor], claimed, piece) != FOG_OK) {
            return error_no_memory(error);
        }
    }
    return set_pieces(claimed, &door->pieces, true) == FOG_OK ? FOG_OK : error_no_memory(error);
}

static enum fog_status hang(struct door_reader *reader, struct door *door,
                            const struct barrier *shape, struct fog_error *error)
{
    const struct geometry *geometry = &reader->plan->geometry;
    enum fog_status status = barrier_check(shape, geometry, error);
    if (status == FOG_OK && (prepare_floor(reader, door->floor) != FOG_OK ||
                             barrier_list(shape, geometry, &door->pieces) != FOG_OK)) {
        status = error_no_memory(error);
    }
    if (status == FOG_OK) {
        status = claim(reader, door, error);
    }
    if (status != FOG_OK) {
        free(door->pieces.items);
        return status;
    }
    door->x = (shape->from_x + shape->to_x) / 2;
    door->z = (shape->from_z + shape->to_z) / 2;
    return layout_add_door(reader->layout, door, error);
}

static enum fog_status read_door(struct door_reader *reader, const char *const *cells,
                                 struct fog_error *error)
{
    struct door door = {0};
    text_copy(door.id, sizeof door.id, cells[ID]);
    if (strlen(cells[ID]) >= sizeof door.id) {
        return error_fail(error, FOG_OVER_LIMIT, "the id is %zu bytes, and the limit is %zu",
                          strlen(cells[ID]), sizeof door.id - 1);
    }
    if (cells[OPEN] != NULL && !csv_flag_parse(cells[OPEN], &door.starts_open)) {
        return error_fail(error, FOG_INVALID, "open is \"%.60s\", not yes or no", cells[OPEN]);
    }
    double numbers[COLUMNS];
    struct barrier shape;
    enum fog_status status = text_check_name(door.id, "id", error);
    if (status == FOG_OK) {
        status = read_numbers(reader, cells, numbers, error);
    }
    if (status == FOG_OK && reader->habits.guessed != 0) {
        status = error_fail(error, FOG_INVALID,
                            "a number's mark could be for decimals or thousands; write it with no "
                            "grouping, and with more or fewer than three decimals");
    }
    if (status == FOG_OK) {
        status = read_floor(&reader->plan->rules, numbers, &door.floor, error);
    }
    if (status == FOG_OK) {
        status = read_shape(numbers, &shape, error);
    }
    return status == FOG_OK ? hang(reader, &door, &shape, error) : status;
}

static enum fog_status read_row(void *context, const char *const *cells, size_t line,
                                struct fog_error *error)
{
    (void)line;
    if (!is_given(cells[ID])) {
        /* A spreadsheet's row may hold only a note, in a column of its own. */
        return is_given(cells[X]) || is_given(cells[Z])
                   ? error_fail(error, FOG_INVALID, "the door has no id; give it a lasting one")
                   : FOG_OK;
    }
    const enum fog_status status = read_door(context, cells, error);
    if (status != FOG_OK) {
        error_prefix(error, "%.64s: ", cells[ID]);
    }
    return status;
}

/* Only for the habits that the numbers show. The second reading says what is wrong with them. */
static enum fog_status skim_row(void *context, const char *const *cells, size_t line,
                                struct fog_error *error)
{
    (void)line;
    (void)error;
    double numbers[COLUMNS];
    read_numbers(context, cells, numbers, NULL);
    return FOG_OK;
}

enum fog_status door_file_read(const char *path, const struct scene_plan *plan,
                               struct fog_error *error)
{
    struct csv_table table;
    enum fog_status status = csv_table_open(&table, path, columns, COLUMNS, error);
    if (status != FOG_OK) {
        return status;
    }
    struct door_reader reader = {.plan = plan, .layout = plan->rules.layout};
    status = csv_table_read(&table, skim_row, &reader, error);
    unsigned habit = csv_habit_sole(reader.habits.shown, HABITS_OF_NUMBERS);
    /* Where commas part the cells, 1.125 is no thousand. */
    if (habit == 0 && table.separator != ';' && reader.habits.guessed == HABIT_DECIMAL_POINT) {
        habit = HABIT_DECIMAL_POINT;
    }
    reader.habits = (struct csv_habits){.known = habit};
    if (status == FOG_OK) {
        status = csv_table_read(&table, read_row, &reader, error);
    }
    for (size_t floor = 0; floor < LIMIT_FLOORS; floor++) {
        walls_destroy(reader.claimed[floor]);
    }
    csv_table_close(&table);
    return status;
}

#include "demo/dungeon.h"

#include <string.h>

#include "base/array.h"
#include "demo/output.h"

/*
 * # wall    O pillar    . flagstones    , cave    = carpet    ~ water    * brazier    + wisp
 * H hearth    T table    B books    c coffin    $ gold    The rest are in DOORS.
 */
static const char PLAN[DUNGEON_ROWS][DUNGEON_COLUMNS + 1] = {
    "                                                        ",
    "  ################     ###########                      ",
    "  #..............#     #.$$.$.$$.#    ###############   ",
    "  #.c.c.c..c.c.c.####  #.........#    #...B..B..B...#   ",
    "  #+.............K..#  #$.......$# ####...B..B..B...### ",
    "  #..............##.#  #.*.....*.# #..L...........*...# ",
    "  #.c.c.c..c.c.c.##.#  #.........# #.##.............#.# ",
    "  #..............##.#  #####V##### #.##...B..B..B...#.# ",
    "  #######.#########.####   #.#   ###.##...B..B..B...#.# ",
    "        #.#       #....#   #.#   #...################.# ",
    "        #.#       ####.#####.#####.###              #.# ",
    "      ###.###       #......===......#               #.# ",
    "     ##.....##      #.*....===....*.#   #############.# ",
    "    ##.......##     #...O..===..O...#   #...........#.# ",
    "   ##.O.....O.##    #......===......#   #...........#.# ",
    "   #....~~~....#    #......===......#   #..TTTTTTT..#.# ",
    "   #...~~~~~...######...O..===..O...#####........T..#.# ",
    "   #...~~+~~........C......=*=..........R........TH.#.# ",
    "   #...~~~~~...######...O..===..O...#####..TTTTTTT..#.# ",
    "   #....~~~....#    #......===......#   #...........#.# ",
    "   ##.O.....O.##    #......===......#   #...........#.# ",
    "    ##.......##     #...O..===..O...#   #############.# ",
    "     ##.....##      #.*....===....*.#               #.# ",
    "      ###,###       #......===......#               #.# ",
    "        #,#         #######===#######               #.# ",
    "   ######,#    #####      #===#     #################.# ",
    "  ##,##,,,##  ##,,,##     #===#     #........*........# ",
    " ##,+,,,,,,####,,,,,#  ####===####  #.................# ",
    " #,,,,,,,,,,,,,,,,,,## #...===...#  #.###1###2###3##### ",
    " ##,,,~~~,,,,,,,,,,,,###.*.===.*.####.##...#...#...#    ",
    "  ##,,~~~,,,,,,,,,,#,,,,...===........##...#...#...#    ",
    "   ###~~~,,,,+,,########...===...#######.+.#.*.#.+.#    ",
    "     ##,,,#,,,,,#      #...===...#     #############    ",
    "      ###########      ###########                      ",
    "                                                        ",
};

static const struct door {
    const char *id;
    char mark;
    bool is_open;
} DOORS[] = {
    {"vault", 'V', false},  {"refectory", 'R', true}, {"cistern", 'C', true},
    {"crypt", 'K', true},   {"library", 'L', true},   {"cell-1", '1', false},
    {"cell-2", '2', false}, {"cell-3", '3', false},
};

static const char LANDMARKS[] = "id,name,kind,x,z,width,depth,xp,milestones\n"
                                "hoard,The Abbot's Hoard,treasure,57,61,,,500,\n"
                                "well,Wisp Well,well,19,35,,,50,\n"
                                "library,Library,room,91,59,,,50,\n"
                                "refectory,Refectory,room,91,36,,,25,\n"
                                "grotto,Grotto,cave,25,11,,,75,\n"
                                "gaol,Gaol,room,89,16,,,25,\n"
                                "hall,Hall of Pillars,region,42,22,30,26,25,90%:100\n"
                                "crypt,Crypt,region,6,54,28,12,50,90%:200\n";

static const char SCENE[] = "[scene Undercroft]\n"
                            "image = undercroft.png\n"
                            "walls = undercroft-walls.png\n"
                            "walls_flip = yes\n"
                            "walls_scale = 4\n"
                            "cell_size = 0.5\n"
                            "doors = undercroft-doors.csv\n"
                            "landmarks = undercroft-landmarks.csv\n"
                            "milestones = 50:250, 90:1000\n"
                            "sight_radius = 24\n"
                            "award_area = 100\n"
                            "award_xp = 25\n"
                            "ambient_light = 0.02\n"
                            "layers = heat, smoke\n"
                            "weather_step = 40 ms\n"
                            "heat.rate = 1\n"
                            "smoke.decay = 0.04\n"
                            "smoke.density = 1.5\n\n";

/* Sections of the config, each placed at all the squares with its mark. */
static const struct furnishing {
    char mark;
    const char *heading, *keys;
} FURNISHINGS[] = {
    {'*', "light brazier", "range = 11\nintensity = 0.7\ncolour = #ffa040\n"},
    {'+', "light wisp", "range = 9\ncolour = #58c8ff\n"},
    {'H', "light hearth", "range = 14\ncolour = #ff7a30\n"},
    {'H', "emitter spark", "gives = heat 2\nradius = 2\nruns_for = 5 s\nwaits = yes\n"},
    {'T', "emitter table",
     "gives = heat 1, smoke 0.25\nradius = 1.5\nruns_for = 20 s\nstarts_when = heat above 0.3\n"},
};

char dungeon_mark(int column, int row)
{
    if (column < 0 || column >= DUNGEON_COLUMNS || row < 0 || row >= DUNGEON_ROWS) {
        return ' ';
    }
    return PLAN[DUNGEON_ROWS - 1 - row][column];
}

bool dungeon_is_solid(int column, int row)
{
    return strchr(" #OB", dungeon_mark(column, row)) != NULL;
}

struct point dungeon_middle(int column, int row)
{
    return (struct point){((float)column + 0.5F) * SQUARE_METRES,
                          ((float)row + 0.5F) * SQUARE_METRES};
}

/* Prints the middle of each square with that mark, less `offset`, as a list. */
static void print_squares(FILE *file, char mark, float offset, char between)
{
    const char *separator = "";
    for (int row = 0; row < DUNGEON_ROWS; row++) {
        for (int column = 0; column < DUNGEON_COLUMNS; column++) {
            if (dungeon_mark(column, row) == mark) {
                const struct point at = dungeon_middle(column, row);
                fprintf(file, "%s%g%c%g", separator, at.x - offset, between, at.z - offset);
                separator = ", ";
            }
        }
    }
}

static void write_walls(const char *name)
{
    uint8_t squares[DUNGEON_ROWS][DUNGEON_COLUMNS];
    for (int row = 0; row < DUNGEON_ROWS; row++) {
        for (int column = 0; column < DUNGEON_COLUMNS; column++) {
            squares[row][column] = dungeon_is_solid(column, row) ? 0 : UINT8_MAX;
        }
    }
    output_png(name, DUNGEON_COLUMNS, DUNGEON_ROWS, PNG_FORMAT_GRAY, squares);
}

static void write_doors(const char *name)
{
    FILE *file = output_open(name);
    fputs("x,z,width,depth,id,open\n", file);
    for (size_t i = 0; i < COUNT_OF(DOORS); i++) {
        print_squares(file, DOORS[i].mark, SQUARE_METRES / 2.F, ',');
        fprintf(file, ",%d,%d,%s,%s\n", SQUARE_METRES, SQUARE_METRES, DOORS[i].id,
                DOORS[i].is_open ? "yes" : "no");
    }
    output_close(file, name);
}

static void write_landmarks(const char *name)
{
    FILE *file = output_open(name);
    fputs(LANDMARKS, file);
    output_close(file, name);
}

void dungeon_write(uint32_t seed, FILE *config)
{
    fputs(SCENE, config);
    for (size_t i = 0; i < COUNT_OF(FURNISHINGS); i++) {
        fprintf(config, "[%s]\nscene = Undercroft\nat = ", FURNISHINGS[i].heading);
        print_squares(config, FURNISHINGS[i].mark, 0, ' ');
        fprintf(config, "\n%s\n", FURNISHINGS[i].keys);
    }
    write_walls("undercroft-walls.png");
    write_doors("undercroft-doors.csv");
    write_landmarks("undercroft-landmarks.csv");
    dungeon_picture_write(seed, "undercroft.png");
}

/* The engine's lookup tables. */
#include "engine.h"

ALIGNED Tables rv_tables;

typedef struct {
    int length, copies, squares[10];
} Pattern;

/* Each stands at the top left; its copies are its rotations, then those of its mirror image. */
static const Pattern SHAPES[] = {
    {10, 4, {9, 0, 1, 2, 3, 4, 5, 6, 7, 14}}, /* an edge with its X-squares */
    {10, 8, {0, 1, 2, 3, 4, 8, 9, 10, 11, 12}},
    {9, 4, {0, 1, 2, 8, 9, 10, 16, 17, 18}},
    {8, 4, {8, 9, 10, 11, 12, 13, 14, 15}},
    {8, 4, {16, 17, 18, 19, 20, 21, 22, 23}},
    {8, 4, {24, 25, 26, 27, 28, 29, 30, 31}},
    {8, 2, {0, 9, 18, 27, 36, 45, 54, 63}},
    {7, 4, {1, 10, 19, 28, 37, 46, 55}},
    {6, 4, {2, 11, 20, 29, 38, 47}},
    {5, 4, {3, 12, 21, 30, 39}},
};

static int transformed(int square, int copy) {
    int row = square >> 3, column = square & 7;
    if (copy >= 4) row = square & 7, column = square >> 3;
    for (int turn = 0; turn < copy % 4; turn++) {
        int former_row = row;
        row = column, column = 7 - former_row;
    }
    return 8 * row + column;
}

static void prepare_patterns(void) {
    int slot = 0, start = 0;
    for (size_t kind = 0; kind < sizeof SHAPES / sizeof *SHAPES; kind++) {
        int power = 1;
        for (int copy = 0; copy < SHAPES[kind].copies; copy++, slot++) {
            rv_tables.pattern_starts[slot] = (uint32_t)start;
            power = 1;
            for (int digit = 0; digit < SHAPES[kind].length; digit++, power *= 3) {
                int square = transformed(SHAPES[kind].squares[digit], copy);
                for (int discs = 0; discs < 256; discs++)
                    if (discs >> (square & 7) & 1) rv_tables.row_digits[square >> 3][discs][slot] += (uint16_t)power;
            }
        }
        start += power;
    }
}

static void prepare_rays(void) {
    static const int DOWN[8] = {0, 1, 1, 1, 0, -1, -1, -1}, RIGHT[8] = {1, -1, 0, 1, -1, 1, 0, -1};
    for (int square = 0; square < 64; square++) {
        uint64_t *rays = rv_tables.rays[square];
        for (int way = 0; way < 8; way++) {
            int row = (square >> 3) + DOWN[way], column = (square & 7) + RIGHT[way];
            for (int step = 0; row >= 0 && row < 8 && column >= 0 && column < 8; step++) {
                rays[way] |= bit_at(8 * row + column);
                if (!step) rv_tables.neighbours[square] |= rays[way];
                row += DOWN[way], column += RIGHT[way];
            }
        }
        rv_tables.diagonals[square][0] = rays[1] | rays[5];
        rv_tables.diagonals[square][1] = rays[3] | rays[7];
        for (int set = 0; set < 16; set++)
            if (set & quadrant_bit(square)) rv_tables.quadrants[set] |= bit_at(square);
    }
}

static int line_flips(int own, int foe, int at) { return (int)rv_flips((uint64_t)own, (uint64_t)foe, at); }

/* An edge disc is stable if no order of filling that edge turns it. Fuller edges are worked out first. */
static void prepare_lines(void) {
    for (int own = 0; own < 256; own++)
        for (int at = 0; at < 8; at++) {
            int others = 255 ^ 1 << at;
            rv_tables.last_flips[at][own] = (uint8_t)count_bits((uint64_t)line_flips(own & others, ~own & others, at));
        }
    for (int filled = 255; filled >= 0; filled--)
        for (int own = filled; own; own = (own - 1) & filled) {
            int foe = filled ^ own, stable = own;
            for (int at = 0; at < 8; at++) {
                if (filled >> at & 1) continue;
                int gained = line_flips(own, foe, at), lost = line_flips(foe, own, at);
                stable &= rv_tables.stable_edge[own | gained | 1 << at][foe ^ gained];
                stable &= rv_tables.stable_edge[own ^ lost][foe | lost | 1 << at];
            }
            rv_tables.stable_edge[own][foe] = (uint8_t)stable;
        }
}

void rv_prepare(void) {
    if (rv_tables.neighbours[0]) return;
    prepare_patterns();
    prepare_lines();
    prepare_rays();
}

/* Discs that can never be turned, which bound the final score. */
#pragma once
#include "moves.h"

/* The squares whose whole line, along this step, is filled. `up` and `down` are where a step does not wrap round. */
static ALWAYS_INLINE uint64_t full_lines(uint64_t filled, int step, uint64_t up, uint64_t down) {
    uint64_t open_up = ~filled, open_down = ~filled;
    for (int reach = step; reach <= 4 * step; reach *= 2) {
        open_up |= up & open_up << reach, up &= up << reach;
        open_down |= down & open_down >> reach, down &= down >> reach;
    }
    return ~(open_up | open_down);
}

static ALWAYS_INLINE uint64_t as_column(uint64_t line) {
    return ((line & 0x7E) * 0x0002040810204080ULL >> 7) & 0x0001010101010100ULL;
}

static ALWAYS_INLINE uint64_t stable_edges(uint64_t own, uint64_t foe) {
    return rv_tables.stable_edge[own & 255][foe & 255] | (uint64_t)rv_tables.stable_edge[own >> 56][foe >> 56] << 56 |
           as_column(rv_tables.stable_edge[column_of(own, 0)][column_of(foe, 0)]) |
           as_column(rv_tables.stable_edge[column_of(own, 7)][column_of(foe, 7)]) << 7;
}

/* An inner disc is stable if, along each of its four lines, the line is full or a stable friend is next to it. */
static int count_stable(uint64_t own, uint64_t foe) {
    const uint64_t not_a = 0xFEFEFEFEFEFEFEFEULL, not_h = 0x7F7F7F7F7F7F7F7FULL, all = ~(uint64_t)0;
    uint64_t filled = own | foe, inner = own & 0x007E7E7E7E7E7E00ULL;
    uint64_t across = full_lines(filled, 1, not_a, not_h), rising = full_lines(filled, 7, not_h, not_a);
    uint64_t upright = full_lines(filled, 8, all, all), falling = full_lines(filled, 9, not_a, not_h);
    uint64_t stable = stable_edges(own, foe), before;
    do {
        before = stable;
        stable |= inner & (across | stable << 1 | stable >> 1) & (rising | stable << 7 | stable >> 7) &
                  (upright | stable << 8 | stable >> 8) & (falling | stable << 9 | stable >> 9);
    } while (stable != before);
    return count_bits(stable);
}

/* An upper bound on the mover's score; 64 where one is unlikely to be at or below alpha, and so not worth the time. */
static ALWAYS_INLINE int score_ceiling(uint64_t own, uint64_t foe, int alpha, int empties) {
    if (alpha < 2 * empties - 2 || 64 - 2 * count_bits(foe) > alpha) return 64;
    return 64 - 2 * count_stable(foe, own);
}

/* What the engine's parts share. Its code is compiled twice, by portable.c and avx2.c. */
#pragma once
#include <stddef.h>

#include "api.h"
#include "bits.h"

#if (defined(__x86_64__) && defined(__GNUC__)) || defined(_M_X64)
#define CAN_BUILD_AVX2 1
#endif

enum {
    NO_MOVE = 64,
    UNIT = 8, /* eighths of a disc */
    INFINITE = 30000,
    MAX_MOVES = 64,
    PATTERNS = 42,
    PATTERN_SLOTS = 48, /* whole vectors */
    PHASES = 12,
    PATTERN_WEIGHTS = 2 * 59049 + 19683 + 4 * 6561 + 2187 + 729 + 243,
    MOBILITY_STEPS = 32,
    OWN_MOBILITY = PATTERN_WEIGHTS,
    FOE_MOBILITY = OWN_MOBILITY + MOBILITY_STEPS,
    TEMPO = FOE_MOBILITY + MOBILITY_STEPS,
    PHASE_WEIGHTS = TEMPO + 2,
};

static const uint64_t START_BLACK = 0x0000000810000000ULL, START_WHITE = 0x0000001008000000ULL;
static const uint64_t CORNERS = 0x8100000000000081ULL;

/* The bounds that a search has proved on a position's value. */
typedef struct {
    uint64_t own, foe;
    int16_t lower, upper;
    uint8_t depth, move;
} Entry;

typedef struct {
    int (*value)(Engine *, uint64_t, uint64_t, int, int);
    int (*move_worth)(Engine *, uint64_t, uint64_t, int, int);
    int (*choose)(Engine *, uint64_t, uint64_t, int, const int *);
    uint64_t (*perft)(uint64_t, uint64_t, int);
    void (*random_games)(int, uint64_t, int *);
} Routines;

struct Engine {
    const Routines *routines;
    const int8_t *weights;
    Entry *solved, *estimated;
    int table_shift;
    uint64_t nodes;
};

extern const Routines rv_portable, rv_avx2;

/* Filled in by rv_prepare. */
typedef struct {
    uint64_t rays[64][8]; /* steps of +1, +7, +8, +9, then the same downwards */
    uint16_t row_digits[8][256][PATTERN_SLOTS]; /* what a row's discs add to each pattern's base-3 index */
    uint64_t neighbours[64], diagonals[64][2], quadrants[16];
    uint32_t pattern_starts[PATTERNS];
    uint8_t last_flips[8][256]; /* on a full line, by the square played and the mover's discs */
    uint8_t stable_edge[256][256];
} Tables;

extern Tables rv_tables;

static inline int empties_of(uint64_t own, uint64_t foe) { return 64 - count_bits(own | foe); }
static inline int quadrant_bit(int square) { return 1 << ((square >> 4 & 2) | (square >> 2 & 1)); }
static inline int phase_of(int empties) { return empties >= 60 ? PHASES - 1 : empties / 5; }

/* In discs. */
static inline int final_score(uint64_t own, uint64_t foe) {
    int lead = count_bits(own) - count_bits(foe), empties = empties_of(own, foe);
    return lead > 0 ? lead + empties : lead < 0 ? lead - empties : 0;
}

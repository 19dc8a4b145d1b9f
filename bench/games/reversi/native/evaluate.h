/* The pattern evaluation: the expected final score, as a sum of trained weights. */
#pragma once
#include "moves.h"

static ALWAYS_INLINE void pattern_indices(uint64_t own, uint64_t foe, uint16_t *indices) {
#ifdef USE_AVX2
    for (int part = 0; part < PATTERN_SLOTS; part += 16) {
        __m256i mine = _mm256_setzero_si256(), theirs = mine;
        for (int row = 0; row < 8; row++) {
            mine = _mm256_add_epi16(mine, *(const __m256i *)&rv_tables.row_digits[row][own >> 8 * row & 255][part]);
            theirs = _mm256_add_epi16(theirs, *(const __m256i *)&rv_tables.row_digits[row][foe >> 8 * row & 255][part]);
        }
        _mm256_storeu_si256((__m256i *)(indices + part), _mm256_add_epi16(mine, _mm256_add_epi16(theirs, theirs)));
    }
#else
    for (int slot = 0; slot < PATTERN_SLOTS; slot++) indices[slot] = 0;
    for (int row = 0; row < 8; row++) {
        const uint16_t *mine = rv_tables.row_digits[row][own >> 8 * row & 255];
        const uint16_t *theirs = rv_tables.row_digits[row][foe >> 8 * row & 255];
        for (int slot = 0; slot < PATTERN_SLOTS; slot++) indices[slot] += (uint16_t)(mine[slot] + 2 * theirs[slot]);
    }
#endif
}

static ALWAYS_INLINE int mobility_step(uint64_t moves) {
    int count = count_bits(moves);
    return count < MOBILITY_STEPS ? count : MOBILITY_STEPS - 1;
}

static int evaluate(const int8_t *all_weights, uint64_t own, uint64_t foe) {
    uint64_t moves = moves_of(own, foe), replies = moves_of(foe, own);
    if (!(moves | replies)) return UNIT * final_score(own, foe);
    if (!moves) return -evaluate(all_weights, foe, own);
    int empties = empties_of(own, foe);
    const int8_t *weights = all_weights + phase_of(empties) * PHASE_WEIGHTS;
    uint16_t indices[PATTERN_SLOTS];
    pattern_indices(own, foe, indices);
    int sum = weights[OWN_MOBILITY + mobility_step(moves)] + weights[FOE_MOBILITY + mobility_step(replies)];
    sum += weights[TEMPO + (empties & 1)];
    for (int slot = 0; slot < PATTERNS; slot++) sum += weights[rv_tables.pattern_starts[slot] + indices[slot]];
    return sum > 63 * UNIT ? 63 * UNIT : sum < -63 * UNIT ? -63 * UNIT : sum;
}

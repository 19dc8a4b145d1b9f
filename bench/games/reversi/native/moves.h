/* Moves and flips on the 8x8 board, with and without AVX2. */
#pragma once
#include "engine.h"

#ifdef USE_AVX2
#include <immintrin.h>

/* The four lanes are the steps 1, 7, 8 and 9. */
#define STEPS _mm256_set_epi64x(9, 8, 7, 1)
#define AND _mm256_and_si256
#define OR _mm256_or_si256
#define UP _mm256_sllv_epi64
#define DOWN _mm256_srlv_epi64

static ALWAYS_INLINE uint64_t union_of(__m256i lanes) {
    __m128i halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    return (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves)));
}

static ALWAYS_INLINE uint64_t moves_of(uint64_t own, uint64_t foe) {
    const int64_t inner = 0x7E7E7E7E7E7E7E7ELL;
    __m256i step = STEPS, twice = _mm256_add_epi64(step, step), from = _mm256_set1_epi64x((int64_t)own);
    __m256i through = AND(_mm256_set1_epi64x((int64_t)foe), _mm256_set_epi64x(inner, -1, inner, inner));
    __m256i pairs_up = AND(through, UP(through, step)), pairs_down = DOWN(pairs_up, step);
    __m256i up = AND(through, UP(from, step)), down = AND(through, DOWN(from, step));
    up = OR(up, AND(through, UP(up, step))), down = OR(down, AND(through, DOWN(down, step)));
    up = OR(up, AND(pairs_up, UP(up, twice))), down = OR(down, AND(pairs_down, DOWN(down, twice)));
    up = OR(up, AND(pairs_up, UP(up, twice))), down = OR(down, AND(pairs_down, DOWN(down, twice)));
    return union_of(OR(UP(up, step), DOWN(down, step))) & ~(own | foe);
}

static ALWAYS_INLINE uint64_t flips_of(uint64_t own, uint64_t foe, int square) {
    const __m256i *rays = (const __m256i *)rv_tables.rays[square];
    __m256i mine = _mm256_set1_epi64x((int64_t)own), theirs = _mm256_set1_epi64x((int64_t)foe);
    __m256i zero = _mm256_setzero_si256(), step = STEPS, twice = _mm256_add_epi64(step, step);
    /* Upwards, the first square that is not the foe's is the lowest bit. */
    __m256i ray = _mm256_load_si256(rays), stops = _mm256_andnot_si256(theirs, ray);
    __m256i end = AND(AND(stops, _mm256_sub_epi64(zero, stops)), mine);
    __m256i up = _mm256_andnot_si256(_mm256_cmpeq_epi64(end, zero), _mm256_add_epi64(end, _mm256_set1_epi64x(-1)));
    up = AND(up, ray);
    /* Downwards, smear the stops along the ray: what is left is the run, and its end is one step on. */
    ray = _mm256_load_si256(rays + 1), stops = _mm256_andnot_si256(theirs, ray);
    stops = OR(stops, DOWN(stops, step));
    stops = OR(stops, DOWN(stops, twice));
    stops = OR(stops, DOWN(stops, _mm256_add_epi64(twice, twice)));
    __m256i down = _mm256_andnot_si256(stops, ray);
    end = AND(DOWN(down, step), AND(mine, ray));
    return union_of(OR(up, _mm256_andnot_si256(_mm256_cmpeq_epi64(end, zero), down)));
}

#else

static ALWAYS_INLINE uint64_t moves_of(uint64_t own, uint64_t foe) { return rv_moves(own, foe, 8); }

static ALWAYS_INLINE uint64_t flips_of(uint64_t own, uint64_t foe, int square) {
    const uint64_t *rays = rv_tables.rays[square];
    uint64_t flips = 0;
    for (int way = 0; way < 4; way++) {
        uint64_t stops = rays[way] & ~foe, end = stops & (0 - stops) & own;
        flips |= end ? rays[way] & (end - 1) : 0;
        stops = rays[way + 4] & ~foe, end = bit_at(highest_bit(stops | 1)) & stops & own;
        flips |= rays[way + 4] & (0 - 2 * end);
    }
    return flips;
}

#endif

static ALWAYS_INLINE int column_of(uint64_t discs, int column) {
    return (int)((discs >> column & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56);
}

static uint64_t perft(uint64_t own, uint64_t foe, int depth) {
    if (depth <= 0) return 1;
    uint64_t moves = moves_of(own, foe), leaves = 0;
    if (!moves) return moves_of(foe, own) ? perft(foe, own, depth - 1) : 1;
    if (depth == 1) return (uint64_t)count_bits(moves);
    for (; moves; moves &= moves - 1) {
        int square = lowest_bit(moves);
        uint64_t flips = flips_of(own, foe, square), next_own = foe ^ flips, next_foe = own | flips | bit_at(square);
        if (depth > 2) {
            leaves += perft(next_own, next_foe, depth - 1);
        } else {
            int replies = count_bits(moves_of(next_own, next_foe));
            leaves += replies ? (uint64_t)replies : 1;
        }
    }
    return leaves;
}

static void random_games(int games, uint64_t seed, int *tally) {
    for (; games > 0; games--) {
        uint64_t own = START_BLACK, foe = START_WHITE;
        int white_to_move = 0;
        for (int passes = 0; passes < 2; white_to_move ^= 1) {
            uint64_t moves = moves_of(own, foe), mover = own;
            passes = moves ? 0 : passes + 1;
            if (moves) {
#ifdef USE_AVX2
                uint64_t chosen = (next_random(&seed) >> 32) * (uint64_t)count_bits(moves) >> 32;
                int square = lowest_bit(_pdep_u64(bit_at((int)chosen), moves));
#else
                int square = random_bit(moves, &seed);
#endif
                uint64_t flips = flips_of(own, foe, square);
                mover |= flips | bit_at(square), foe ^= flips;
            }
            own = foe, foe = mover;
        }
        int lead = count_bits(own) - count_bits(foe);
        tally[lead == 0 ? 2 : (lead > 0) == white_to_move]++;
    }
}

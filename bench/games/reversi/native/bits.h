/* Bit counting, for each compiler. */
#pragma once
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
static inline int count_bits(uint64_t bits) { return (int)__popcnt64(bits); }
static inline int lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
#else
static inline int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
#endif

static inline uint64_t bit_at(int square) { return (uint64_t)1 << square; }

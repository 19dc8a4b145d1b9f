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
static inline int highest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
}
#define ALWAYS_INLINE __forceinline
#define ALIGNED __declspec(align(64))
#define PREFETCH(address) ((void)(address))
#else
static inline int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define ALIGNED __attribute__((aligned(64)))
#define PREFETCH(address) __builtin_prefetch(address)
#endif

static inline uint64_t bit_at(int square) { return (uint64_t)1 << square; }

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return bits ^ bits >> 31;
}

static inline int random_bit(uint64_t bits, uint64_t *state) {
    for (int skip = (int)((next_random(state) >> 32) * (uint64_t)count_bits(bits) >> 32); skip; skip--) bits &= bits - 1;
    return lowest_bit(bits);
}

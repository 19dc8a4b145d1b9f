/* The engine for processors with AVX2 and BMI2. Only this file may use their instructions. */
#if (defined(__x86_64__) && defined(__GNUC__)) || defined(_M_X64)

#if defined(__clang__)
#include <immintrin.h>
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#define USE_AVX2
#define ROUTINES rv_avx2
#include "routines.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

#endif

/* A small seeded generator (SplitMix64), so that a failing property test fails again. */
#pragma once

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

static inline uint32_t random_below(uint64_t *state, uint64_t bound) {
    return (uint32_t)(random_next(state) % bound);
}

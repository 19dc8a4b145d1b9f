"""Random numbers that are the same on every machine and in every Python version, unlike `random`'s."""

_MASK = (1 << 64) - 1


def draw(*keys: int) -> int:
    """64 well-mixed bits that depend on the keys alone (SplitMix64), so a resumed game needs no saved state."""
    state = 0
    for key in keys:
        state = (state + key + 0x9E3779B97F4A7C15) & _MASK
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        state = (state ^ state >> 27) * 0x94D049BB133111EB & _MASK
        state ^= state >> 31
    return state

// The kernel knows nothing of Python: it takes numbers, and addresses in its own memory.

#include <stdint.h>
#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) name
#endif

void *EXPORT(allocate)(size_t size) { return malloc(size); }

void EXPORT(release)(void *block) { free(block); }

static uint32_t min(uint32_t x, uint32_t y) { return x < y ? x : y; }

// Returns the edit distance between the n code points at a and the m at b. row is scratch space for m numbers.
uint32_t EXPORT(distance)(const uint32_t *a, uint32_t n, const uint32_t *b, uint32_t m, uint32_t *row) {
    for (uint32_t j = 0; j < m; j++) {
        row[j] = j + 1;
    }
    uint32_t left = m;
    for (uint32_t i = 0; i < n; i++) {
        uint32_t letter = a[i], diagonal = i;
        left = i + 1;
        for (uint32_t j = 0; j < m; j++) {
            uint32_t above = row[j];
            left = min(left + 1, min(above + 1, diagonal + (letter != b[j])));
            row[j] = left;
            diagonal = above;
        }
    }
    return left;
}

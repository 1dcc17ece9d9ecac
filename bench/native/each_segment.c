/* Calls a peer's sort on each segment, which a loop in Python would slow down. */
#include <stddef.h>
#include <stdint.h>

typedef void sorter(void *keys, size_t count);

void each_segment(sorter *sort, char *keys, int64_t size, const int64_t *offsets, int64_t count);

void each_segment(sorter *sort, char *keys, int64_t size, const int64_t *offsets, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        sort(keys + offsets[i] * size, (size_t)(offsets[i + 1] - offsets[i]));
}

/* The shapes that the CPU kernels take, for them and for their cost model. */
#ifndef TW_EDIT_CPU_SHAPES_H
#define TW_EDIT_CPU_SHAPES_H

enum {
    TW_EDIT_MAX_WORDS = 8, /* of a tile */
    TW_EDIT_TILE_COLUMNS = 32,
    /* The largest distance that the diagonals kernel decides. */
    TW_EDIT_DIAGONALS_REACH = 31,
    /* For a kernel that takes over another's pairs: close to the best at any width of band. */
    TW_EDIT_LEFTOVER_WORDS = 2,
    /* The bands kernel keeps a vector for every chunk of columns, in every thread. */
    TW_EDIT_BANDS_MAX_COLUMNS = 1 << 21,
    /* Chunks that a strip of the pipeline finishes between two words to the next strip. */
    TW_EDIT_HANDOVER_CHUNKS = 16,
    /* Tiles between two looks at the progress clock. */
    TW_EDIT_REPORT_CHUNKS = 4096
};

#endif

/* The product of some rows of a with a strip of b that is a few vectors wide. */
#ifndef TW_MAXPLUS_CPU_STRIP_H
#define TW_MAXPLUS_CPU_STRIP_H

#include "core/cpu.h"
#include "maxplus/job.h"

/* A tile of c that stays in registers. */
enum { TW_STRIP_TILE_ROWS = 4, TW_STRIP_VECTORS = 2 };

/* Strides are the bytes from one row to the next. */
typedef struct tw_maxplus_strip {
    const char *a, *b; /* b is read in whole vectors, even past `bytes` */
    char *c;
    int64_t a_stride, b_stride, c_stride;
    int rows, depth;
    int bytes;  /* of a row of c */
    bool first; /* whether c has yet to be written */
    tw_type type;
} tw_maxplus_strip;

#define TW_MAXPLUS_DECLARE(name, isa) void tw_maxplus_strip_##name(const tw_maxplus_strip *strip);
TW_FOR_EACH_ISA(TW_MAXPLUS_DECLARE)
#undef TW_MAXPLUS_DECLARE

#endif

/* The kernels for words of 64 bits. */
#define WORD_BITS 64

#include "sort/cpu/template/kernels.h"

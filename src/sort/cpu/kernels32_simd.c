/* The kernels for words of 32 bits. */
#define WORD_BITS 32

#include "sort/cpu/template/kernels.h"

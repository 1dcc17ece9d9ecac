#define NARROW false
#define KERNELS tw_viterbi_wide
#include "viterbi/cpu/template/rows.h"

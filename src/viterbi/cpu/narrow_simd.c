#define NARROW true
#define KERNELS tw_viterbi_narrow
#include "viterbi/cpu/template/rows.h"

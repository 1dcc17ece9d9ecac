/* Measuring the constants of a machine. */
#ifndef TW_TUNE_CALIBRATION_H
#define TW_TUNE_CALIBRATION_H

#include "tune/machine.h"

/* Does `count` times what is to be timed. */
typedef tw_status tw_probe(tw_context *context, const void *subject, int64_t count);

/* The median time that a probe takes for one count, over some tens of milliseconds. */
tw_status tw_time_probe(tw_context *context, tw_probe *probe, const void *subject, double *seconds);

/* Reorders the values. */
double tw_median(double *values, int count);

/* What these cannot measure, as the cost of threads on one thread, stays as it is. */
tw_status tw_calibrate_cpu(tw_context *context, tw_cpu_model *cpu);
tw_status tw_calibrate_gpu(tw_context *context, tw_gpu_model *gpu);

#endif

// All that the benchmark takes from the CUDA toolkit. .ci/toolkit_for_lint.h stands in for it.
#ifndef BENCH_TOOLKIT_CUH
#define BENCH_TOOLKIT_CUH

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <cuda_runtime.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>

#endif

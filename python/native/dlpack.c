/* Finds the memory of an array in a DLPack capsule. The capsule is not consumed, so it keeps the
 * array alive, and lets it go when it is itself dropped. */
#include "native.h"

enum { CUDA_MEMORY = 2, CUDA_MANAGED_MEMORY = 13 };

/* The layout of DLTensor, with which the struct in a capsule named "dltensor" starts. */
typedef struct {
    char *data;
    int32_t device_type, device_id;
    int32_t dimensions;
    uint8_t type_code, type_bits;
    uint16_t type_lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
} tensor;

static bool has_gaps(const tensor *array) {
    int64_t items = 1;
    bool gaps = false;
    for (int axis = array->dimensions - 1; array->strides && axis >= 0; axis--) {
        gaps |= array->shape[axis] > 1 && array->strides[axis] != items;
        items *= array->shape[axis];
    }
    return gaps && items;
}

bool find_gpu_array(PyObject *capsule, void **address) {
    const tensor *array = PyCapsule_GetPointer(capsule, "dltensor");
    if (!array)
        return false;
    if (array->device_type != CUDA_MEMORY && array->device_type != CUDA_MANAGED_MEMORY)
        PyErr_SetString(PyExc_ValueError, "an array is on a GPU that is not NVIDIA's");
    else if (has_gaps(array))
        PyErr_SetString(PyExc_ValueError, "an array on the GPU is not in row-major order");
    else
        *address = array->data + array->byte_offset;
    return !PyErr_Occurred();
}

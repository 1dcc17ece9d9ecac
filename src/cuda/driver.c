#include "cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>

#include "cuda/gpu.h"

#define QUOTE(name) #name

static const char library_name[] = "libcuda.so.1";
static pthread_once_t opened = PTHREAD_ONCE_INIT;
static tw_driver table;
static char problem[TW_MESSAGE_SIZE];
static bool lacks_gpu; /* the problem is that the machine has none to offer */

static const char *explain(CUresult result) {
    const char *text = NULL;
    table.cuGetErrorString(result, &text);
    return text ? text : "unknown error";
}

static void open_once(void) {
    void *library = dlopen(library_name, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(problem, sizeof problem, "no NVIDIA driver (%s)", dlerror());
        lacks_gpu = true;
        return;
    }
    bool complete = true;
#define LOAD(name)                                                                                 \
    complete &= (table.name = (__typeof__(name) *)dlsym(library, QUOTE(name))) != NULL;
    TW_DRIVER_FUNCTIONS(LOAD)
#undef LOAD
    /* Machine code runs on any driver of the toolkit's major version, or of a later one. */
    int version = 0;
    if (!complete || table.cuDriverGetVersion(&version) || version / 1000 < CUDA_VERSION / 1000) {
        snprintf(problem, sizeof problem, "the NVIDIA driver is too old: this build needs CUDA %d",
                 CUDA_VERSION / 1000);
        return;
    }
    CUresult result = table.cuInit(0);
    lacks_gpu = result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY;
    if (result != CUDA_SUCCESS)
        snprintf(problem, sizeof problem, "the NVIDIA driver did not start: %s", explain(result));
}

tw_status tw_driver_open(tw_context *context, const tw_driver **driver) {
    pthread_once(&opened, open_once);
    *driver = &table;
    return problem[0] ? TW_FAIL(context, TW_ERROR_NO_GPU, "%s", problem) : TW_OK;
}

bool tw_gpu_is_absent(void) {
    pthread_once(&opened, open_once);
    return lacks_gpu;
}

int tw_gpu_count(void) {
    pthread_once(&opened, open_once);
    int count = 0;
    return problem[0] || table.cuDeviceGetCount(&count) != CUDA_SUCCESS ? 0 : count;
}

/* Both calls fail if the driver is loaded but not initialised. */
bool tw_gpu_is_running(int index) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
    if (!library)
        return false;
    __typeof__(cuDeviceGet) *get_device = dlsym(library, "cuDeviceGet");
    __typeof__(cuDevicePrimaryCtxGetState) *get_state =
        dlsym(library, "cuDevicePrimaryCtxGetState");
    CUdevice device;
    unsigned flags;
    int active = 0;
    if (get_device && get_state && get_device(&device, index) == CUDA_SUCCESS)
        get_state(device, &flags, &active);
    dlclose(library);
    return active;
}

tw_status tw_driver_check(tw_context *context, const char *call, CUresult result) {
    if (result == CUDA_SUCCESS)
        return TW_OK;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return TW_FAIL(context, TW_ERROR_MEMORY, "out of GPU memory (%s)", call);
    return TW_FAIL(context, TW_ERROR_GPU, "the GPU failed in %s: %s", call, explain(result));
}

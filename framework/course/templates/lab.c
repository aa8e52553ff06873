/* The host's side of the lab. vklab calls `run` for each case, and builds this again when it
 * changes. vklab.h says what each service does. */
#include <stdlib.h>

#include "vklab.h"

static vklab_status make_buffer(const vklab_host *host, const char *name, uint32_t role, int64_t n,
                                vklab_range *range) {
    vklab_buffer_desc desc = {
        .struct_size = sizeof desc,
        .name = name,
        .size = n * sizeof(float),
        .placement = VKLAB_DEVICE,
        .role = role,
        .stride = sizeof(float),
    };
    *range = (vklab_range)VKLAB_ALL(0);
    return host->buffer(host, &desc, &range->buffer);
}

static vklab_status smooth(const vklab_host *host, int64_t n, float *x, float *expected) {
    VKLAB_TRY(host->random(host, "x", VKLAB_F32, 0, n, x));
    for (int64_t i = 0; i < n; i++) {
        expected[i] = (x[i > 0 ? i - 1 : i] + x[i] + x[i + 1 < n ? i + 1 : i]) / 3.0f;
    }

    vklab_binding bindings[] = {{.binding = 0}, {.binding = 1}};
    VKLAB_TRY(make_buffer(host, "x", VKLAB_IN, n, &bindings[0].range));
    VKLAB_TRY(make_buffer(host, "y", VKLAB_OUT, n, &bindings[1].range));
    VKLAB_TRY(host->write(host, &bindings[0].range, x));

    vklab_kernel_desc desc = {.struct_size = sizeof desc, .shader = "smooth"};
    vklab_kernel kernel;
    uint32_t workgroup[3];
    VKLAB_TRY(host->kernel(host, &desc, &kernel, workgroup));

    vklab_push push = {"n", VKLAB_INT(n)};
    vklab_command dispatch = {
        .struct_size = sizeof dispatch,
        .kind = VKLAB_DISPATCH,
        .kernel = kernel,
        .groups = {(n + workgroup[0] - 1) / workgroup[0], 1, 1},
        .bindings = bindings,
        .binding_count = 2,
        .push = &push,
        .push_count = 1,
    };
    vklab_work work = {.struct_size = sizeof work, .bytes = 2 * n * sizeof(float)};
    VKLAB_TRY(host->record(host, 0, VKLAB_COMPUTE, &dispatch, 1, &work.list));
    VKLAB_TRY(host->measure(host, &work, NULL));

    vklab_expectation expectation = {
        .struct_size = sizeof expectation,
        .type = VKLAB_F32,
        .output = "y",
        .range = bindings[1].range,
        .reference = expected,
        .count = n,
    };
    return host->expect(host, &expectation);
}

static vklab_status run(const vklab_host *host) {
    int64_t n;
    VKLAB_TRY(host->param_int(host, "n", &n));
    float *memory = malloc(2 * n * sizeof *memory);
    if (!memory) return host->fail(host, "no memory for the reference");
    vklab_status status = smooth(host, n, memory, memory + n);
    free(memory);
    return status;
}

VKLAB_PLUGIN(run);

/* A whole lab in C. vklab builds this file when the lab is first run. */
#include <stdlib.h>
#include <vklab.h>

/* Fills `data` from the random stream `name`, and puts it in a new buffer in VRAM. */
static vklab_status upload(const vklab_host *host, const char *name, uint32_t role, float *data,
                           int64_t n, vklab_range *range) {
    vklab_buffer_desc desc = {
        .struct_size = sizeof desc,
        .name = name,
        .size = n * sizeof *data,
        .placement = VKLAB_DEVICE,
        .role = role,
        .stride = sizeof *data,
    };
    *range = (vklab_range)VKLAB_ALL(0);
    VKLAB_TRY(host->random(host, name, VKLAB_F32, 0, n, data));
    VKLAB_TRY(host->buffer(host, &desc, &range->buffer));
    return host->write(host, range, data);
}

static vklab_status saxpy(const vklab_host *host, int64_t n, float *x, float *y) {
    double a;
    int64_t size;
    VKLAB_TRY(host->param_float(host, "a", &a));
    VKLAB_TRY(host->param_int(host, "workgroup", &size));

    vklab_binding bindings[] = {{.binding = 0}, {.binding = 1}};
    VKLAB_TRY(upload(host, "x", VKLAB_IN, x, n, &bindings[0].range));
    VKLAB_TRY(upload(host, "y", VKLAB_INOUT, y, n, &bindings[1].range));

    vklab_spec spec = {0, VKLAB_INT(size)};
    vklab_kernel_desc desc = {
        .struct_size = sizeof desc, .shader = "saxpy", .specs = &spec, .spec_count = 1};
    vklab_kernel kernel;
    uint32_t workgroup[3];
    VKLAB_TRY(host->kernel(host, &desc, &kernel, workgroup));

    vklab_push push[] = {{"n", VKLAB_INT(n)}, {"a", VKLAB_FLOAT(a)}};
    vklab_command dispatch = {
        .struct_size = sizeof dispatch,
        .kind = VKLAB_DISPATCH,
        .kernel = kernel,
        .groups = {(n + workgroup[0] - 1) / workgroup[0], 1, 1},
        .bindings = bindings,
        .binding_count = 2,
        .push = push,
        .push_count = 2,
    };
    vklab_work work = {.struct_size = sizeof work, .bytes = 3 * n * sizeof *x, .flops = 2 * n};
    VKLAB_TRY(host->record(host, 0, VKLAB_COMPUTE, &dispatch, 1, &work.list));
    VKLAB_TRY(host->measure(host, &work, NULL));

    /* However often the host ran the kernel to time it, y is as after one run. */
    for (int64_t i = 0; i < n; i++) y[i] += (float)a * x[i];
    vklab_expectation expectation = {
        .struct_size = sizeof expectation,
        .type = VKLAB_F32,
        .output = "y",
        .range = bindings[1].range,
        .reference = y,
        .count = n,
    };
    return host->expect(host, &expectation);
}

static vklab_status run(const vklab_host *host) {
    int64_t n;
    VKLAB_TRY(host->param_int(host, "n", &n));
    float *vectors = malloc(2 * n * sizeof *vectors);
    if (!vectors) return host->fail(host, "no memory for the reference");
    vklab_status status = saxpy(host, n, vectors, vectors + n);
    free(vectors);
    return status;
}

VKLAB_PLUGIN(run);

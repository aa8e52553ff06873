/* The same tiny dispatches, handed to the GPU in four ways. Each has a slice of the buffers to itself, so
 * none needs the barrier or the wait that a mode puts after it: the modes differ only in what they cost. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "vklab.h"

enum { MOST_DISPATCHES = 4096 }; /* the manifest's limit on `count` */

typedef struct {
    int64_t count, n, list_size;
    bool has_barriers, waits_for_each;
    vklab_buffer x, y;
    vklab_list lists[MOST_DISPATCHES];
    uint32_t list_count;
} Lab;

static vklab_status read_parameters(const vklab_host *host, Lab *lab) {
    const char *mode;
    VKLAB_TRY(host->param_text(host, "mode", &mode));
    VKLAB_TRY(host->param_int(host, "count", &lab->count));
    VKLAB_TRY(host->param_int(host, "n", &lab->n));
    VKLAB_TRY(host->param_int(host, "list_size", &lab->list_size));
    if (lab->count > MOST_DISPATCHES) return host->fail(host, "`count` is more than the plug-in has lists for");
    lab->waits_for_each = strcmp(mode, "wait-each") == 0;
    lab->has_barriers = strcmp(mode, "barriers") == 0;
    if (lab->has_barriers || strcmp(mode, "one-list") == 0) lab->list_size = lab->count;
    return VKLAB_OK;
}

static vklab_status make_buffer(const vklab_host *host, const Lab *lab, const char *name, uint32_t role,
                                vklab_buffer *buffer) {
    vklab_buffer_desc desc = {
        .struct_size = sizeof desc,
        .name = name,
        .size = lab->count * lab->n * sizeof(uint32_t),
        .placement = VKLAB_DEVICE,
        .role = role,
        .stride = sizeof(uint32_t),
    };
    return host->buffer(host, &desc, buffer);
}

/* Records the dispatches, `list_size` to a list. That is not timed. */
static vklab_status record_lists(const vklab_host *host, Lab *lab) {
    static vklab_binding bindings[MOST_DISPATCHES][2];
    static vklab_command commands[2 * MOST_DISPATCHES];

    vklab_kernel_desc desc = {.struct_size = sizeof desc, .shader = "tiny"};
    vklab_kernel kernel;
    uint32_t workgroup[3];
    VKLAB_TRY(host->kernel(host, &desc, &kernel, workgroup));

    vklab_push push = {"n", VKLAB_INT(lab->n)};
    uint64_t slice = lab->n * sizeof(uint32_t);
    uint32_t length = 0;
    for (int64_t i = 0; i < lab->count; i++) {
        if (lab->has_barriers && length > 0) {
            commands[length++] = (vklab_command){.struct_size = sizeof(vklab_command), .kind = VKLAB_BARRIER};
        }
        bindings[i][0] = (vklab_binding){0, {lab->x, i * slice, slice}};
        bindings[i][1] = (vklab_binding){1, {lab->y, i * slice, slice}};
        commands[length++] = (vklab_command){
            .struct_size = sizeof(vklab_command),
            .kind = VKLAB_DISPATCH,
            .kernel = kernel,
            .groups = {(lab->n + workgroup[0] - 1) / workgroup[0], 1, 1},
            .bindings = bindings[i],
            .binding_count = 2,
            .push = &push,
            .push_count = 1,
        };
        if ((i + 1) % lab->list_size == 0 || i + 1 == lab->count) {
            VKLAB_TRY(host->record(host, 0, VKLAB_COMPUTE, commands, length, &lab->lists[lab->list_count++]));
            length = 0;
        }
    }
    return VKLAB_OK;
}

/* The measured work. It is host code in every mode, so that one clock times them all. */
static vklab_status submit_lists(const vklab_host *host, void *user) {
    const Lab *lab = user;
    for (uint32_t i = 0; i < lab->list_count; i++) {
        vklab_fence fence;
        VKLAB_TRY(host->submit(host, lab->lists[i], NULL, 0, &fence));
        /* A fence also covers all that its queue was given before. */
        if (lab->waits_for_each || i + 1 == lab->list_count) VKLAB_TRY(host->wait(host, fence));
    }
    return VKLAB_OK;
}

/* `words` has room for all of x. */
static vklab_status measure_and_check(const vklab_host *host, Lab *lab, uint32_t *words) {
    uint64_t total = lab->count * lab->n;
    VKLAB_TRY(make_buffer(host, lab, "x", VKLAB_IN, &lab->x));
    VKLAB_TRY(make_buffer(host, lab, "y", VKLAB_OUT, &lab->y));
    VKLAB_TRY(host->random(host, "x", VKLAB_U32, 0, total, words));
    VKLAB_TRY(host->write(host, &(vklab_range)VKLAB_ALL(lab->x), words));
    VKLAB_TRY(record_lists(host, lab));

    vklab_work work = {.struct_size = sizeof work, .run = submit_lists, .user = lab};
    double seconds;
    VKLAB_TRY(host->measure(host, &work, &seconds));
    VKLAB_TRY(host->metric(host, "per_dispatch", seconds / lab->count, "s", VKLAB_MEASURED));

    for (uint64_t i = 0; i < total; i++) words[i] = 3 * words[i] + 1;
    vklab_expectation expectation = {
        .struct_size = sizeof expectation,
        .type = VKLAB_U32,
        .output = "y",
        .range = VKLAB_ALL(lab->y),
        .reference = words,
        .count = total,
    };
    return host->expect(host, &expectation);
}

static vklab_status run(const vklab_host *host) {
    Lab lab = {0};
    VKLAB_TRY(read_parameters(host, &lab));
    uint32_t *words = malloc(lab.count * lab.n * sizeof *words);
    if (!words) return host->fail(host, "no memory for the reference");
    vklab_status status = measure_and_check(host, &lab, words);
    free(words);
    return status;
}

VKLAB_PLUGIN(run);

/* Only the services' last status is checked: a stop is sticky. */
#include <string.h>
#include <vklab.h>

static uint32_t words[65535];

static vklab_status submit(const vklab_host *host, void *list) {
    vklab_fence fence = 0;
    host->submit(host, *(vklab_list *)list, NULL, 0, &fence);
    return host->wait(host, fence);
}

static vklab_status run(const vklab_host *host) {
    const char *way = "";
    int64_t groups = 0;
    host->param_text(host, "way", &way);
    VKLAB_TRY(host->param_int(host, "groups", &groups));
    vklab_buffer_desc buffer = {.struct_size = sizeof buffer, .name = "data", .size = 4 * groups,
                                .placement = VKLAB_DEVICE, .role = VKLAB_INOUT};
    vklab_binding data = {.range = VKLAB_ALL(0)};
    host->buffer(host, &buffer, &data.range.buffer);
    host->random(host, "data", VKLAB_U32, 0, groups, words);
    host->write(host, &data.range, words);
    vklab_kernel_desc desc = {.struct_size = sizeof desc, .shader = "spin"};
    vklab_kernel kernel = 0;
    uint32_t workgroup[3];
    host->kernel(host, &desc, &kernel, workgroup);

    const uint32_t size = sizeof(vklab_command);
    vklab_command stamp = {size, VKLAB_TIMESTAMP}, barrier = {size, VKLAB_BARRIER};
    vklab_command timed[] = {
        stamp, {size, VKLAB_DISPATCH, kernel, {groups, 1, 1}, &data, NULL, 1}, barrier, stamp};
    vklab_list list = 0;
    vklab_work work = {.struct_size = sizeof work, .user = &list};
    host->record(host, 0, VKLAB_COMPUTE, timed + 1, 2, &list);
    host->record(host, 0, VKLAB_COMPUTE, &barrier, 1, &work.list);

    int runs = 1;
    vklab_fence fence = 0;
    if (!strcmp(way, "unmeasured")) {
        for (runs = 0; runs < 3; runs++) host->submit(host, list, &fence, fence != 0, &fence);
        host->wait(host, fence);
    } else if (!strcmp(way, "rewritten")) {
        for (int turn = 0; turn < 4; turn++) {
            host->write(host, &data.range, words);
            submit(host, &list);
        }
    } else if (!strcmp(way, "timestamps")) {
        double seconds[2] = {0};
        host->record(host, 0, VKLAB_COMPUTE, timed, 4, &list);
        host->submit(host, list, NULL, 0, &fence);
        host->timestamps(host, fence, seconds, 2);
        host->metric(host, "stamped", seconds[1] - seconds[0], "s", VKLAB_MEASURED);
    } else if (!strcmp(way, "callback")) {
        work.list = 0;
        work.run = submit;
    } else {
        work.reset = submit;
    }
    host->measure(host, &work, NULL);

    for (int64_t i = 0; i < groups; i++) {
        for (int turn = 0; turn < runs; turn++) {
            words[i] += groups;
            for (int spin = 0; spin < 4000; spin++)
                words[i] = (words[i] ^ (words[i] >> 7)) * 747796405u + 1;
        }
    }
    vklab_expectation expectation = {.struct_size = sizeof expectation, .type = VKLAB_U32,
                                     .output = "data", .range = data.range, .reference = words,
                                     .count = groups};
    return host->expect(host, &expectation);
}

VKLAB_PLUGIN(run);

/* What a plug-in pays for a submit and a wait. */
#include <vklab.h>

static vklab_status submit_and_wait(const vklab_host *host, void *list) {
    vklab_fence fence;
    VKLAB_TRY(host->submit(host, *(vklab_list *)list, NULL, 0, &fence));
    return host->wait(host, fence);
}

static vklab_status run(const vklab_host *host) {
    vklab_list list;
    VKLAB_TRY(host->record(host, 0, VKLAB_COMPUTE, NULL, 0, &list));

    /* Every case checks an output. An empty list must leave this one as it is. */
    uint32_t word = 7;
    vklab_range range = VKLAB_ALL(0);
    vklab_buffer_desc desc = {.struct_size = sizeof desc, .name = "word", .size = sizeof word, .role = VKLAB_INOUT};
    VKLAB_TRY(host->buffer(host, &desc, &range.buffer));
    VKLAB_TRY(host->write(host, &range, &word));

    vklab_work work = {.struct_size = sizeof work, .run = submit_and_wait, .user = &list};
    VKLAB_TRY(host->measure(host, &work, NULL));
    vklab_expectation expectation = {
        .struct_size = sizeof expectation, .type = VKLAB_U32, .output = "word", .range = range, .reference = &word, .count = 1};
    return host->expect(host, &expectation);
}

VKLAB_PLUGIN(run);

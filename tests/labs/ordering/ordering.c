/* Uses a buffer twice. Only the services' last status is checked: a stop is sticky. */
#include <string.h>
#include <vklab.h>

enum { WORDS = 128 };

static vklab_range buffer(const vklab_host *host, const char *name) {
    static const uint32_t zeros[WORDS];
    vklab_buffer_desc desc = {.struct_size = sizeof desc, .name = name, .size = sizeof zeros,
                              .placement = VKLAB_HOST, .role = VKLAB_INOUT};
    vklab_range range = VKLAB_ALL(0);
    host->buffer(host, &desc, &range.buffer);
    host->write(host, &range, zeros);
    return range;
}

/* `after` may be 0. */
static vklab_fence submit(const vklab_host *host, uint32_t queue, const vklab_command *commands,
                          uint32_t count, vklab_fence after) {
    vklab_list list = 0;
    vklab_fence fence = 0;
    host->record(host, 0, queue, commands, count, &list);
    host->submit(host, list, &after, after != 0, &fence);
    return fence;
}

static vklab_status run(const vklab_host *host) {
    const char *pair = "";
    int64_t ordered = 0;
    host->param_text(host, "pair", &pair);
    host->param_int(host, "ordered", &ordered);
    vklab_binding data = {.range = buffer(host, "data")};
    vklab_kernel_desc desc = {.struct_size = sizeof desc, .shader = "increment"};
    vklab_kernel kernel = 0;
    uint32_t workgroup[3], words[WORDS] = {0};
    host->kernel(host, &desc, &kernel, workgroup);

    vklab_push starts[] = {{"start", VKLAB_INT(0)}, {"start", VKLAB_INT(ordered ? 64 : 63)}};
    const uint32_t size = sizeof(vklab_command);
    vklab_command dispatch = {size, VKLAB_DISPATCH, kernel, {1, 1, 1}, &data, starts, 1, 1};
    vklab_command fill = {size, VKLAB_FILL, .to = data.range};
    vklab_command copy = {size, VKLAB_COPY, .from = data.range, .to = buffer(host, "copy")};
    vklab_command gap = {size, ordered ? VKLAB_BARRIER : VKLAB_TIMESTAMP};

    vklab_command list[] = {dispatch, gap, dispatch};
    vklab_fence last;
    if (!strncmp(pair, "host", 4)) {
        int reads = !strcmp(pair, "host-read");
        last = submit(host, VKLAB_COMPUTE, reads ? &dispatch : &copy, 1, 0);
        if (ordered) host->wait(host, last);
        (void)(reads ? host->read(host, &data.range, words) : host->write(host, &data.range, words));
    } else if (!strcmp(pair, "queues")) {
        /* A barrier does not reach another queue. */
        vklab_command upload[] = {fill, {size, VKLAB_BARRIER}};
        vklab_fence first = submit(host, VKLAB_TRANSFER, upload, 2, 0);
        last = submit(host, VKLAB_COMPUTE, &dispatch, 1, ordered ? first : 0);
        host->wait(host, first);
    } else if (!strcmp(pair, "submits")) {
        submit(host, VKLAB_COMPUTE, &fill, 1, 0);
        last = submit(host, VKLAB_COMPUTE, list + 1, 2, 0);
    } else if (!strcmp(pair, "halves")) {
        /* Ranges that do not overlap need no barrier. */
        list[1] = dispatch;
        list[1].push = starts + 1;
        last = submit(host, VKLAB_COMPUTE, list, 2, 0);
    } else {
        if (!strcmp(pair, "fill-dispatch")) list[0] = fill;
        if (!strcmp(pair, "dispatch-copy")) list[2] = copy;
        last = submit(host, VKLAB_COMPUTE, list, 3, 0);
    }
    host->wait(host, last);

    vklab_work work = {.struct_size = sizeof work};
    host->record(host, 0, VKLAB_COMPUTE, &copy, 1, &work.list);
    host->measure(host, &work, NULL);

    /* No pair changes the last word, unless it is the end of the second half. */
    vklab_expectation expectation = {
        .struct_size = sizeof expectation, .type = VKLAB_U32, .output = "data",
        .range = {data.range.buffer, 4 * (WORDS - 1), 4},
        .reference = &(uint32_t){ordered && !strcmp(pair, "halves")}, .count = 1};
    return host->expect(host, &expectation);
}

VKLAB_PLUGIN(run);

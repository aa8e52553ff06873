/* Each case makes one mistake that the author of a plug-in might. */
#include <stdio.h>
#include <string.h>
#include <vklab.h>

#define WHEN(name) if (strcmp(mistake, name) == 0)
#define COMMAND(...) ((vklab_command){.struct_size = sizeof(vklab_command), __VA_ARGS__})

static vklab_range make(const vklab_host *host, const char *name, uint32_t placement) {
    vklab_buffer_desc desc = {sizeof desc, 0, name, 16, placement, VKLAB_OUT};
    vklab_range range = VKLAB_ALL(0);
    host->buffer(host, &desc, &range.buffer);
    return range;
}

static vklab_status record(const vklab_host *host, uint32_t queue, vklab_command command) {
    vklab_list list;
    return host->record(host, 0, queue, &command, 1, &list);
}

static vklab_status run(const vklab_host *host) {
    const char *mistake;
    if (host->param_text(host, "mistake", &mistake) != VKLAB_OK) return VKLAB_STOP;
    if (host->device_count(host) != 1 || host->extension(host, "nothing"))
        return host->fail(host, "the host has more than it should");

    vklab_range a = make(host, "a", VKLAB_DEVICE), b = make(host, "b", VKLAB_HOST);
    vklab_range half = {b.buffer, 0, 8}, beyond = {b.buffer, 12, 8};
    vklab_expectation zeros = {sizeof zeros, VKLAB_U32, "a", a, (uint32_t[4]){0}, 4};
    vklab_device_info info = {sizeof info};
    uint32_t handle, words[4];
    int64_t integer;
    void *mapped;

    WHEN("parameter") return host->param_int(host, "mistak", &integer);
    WHEN("parameter-type") return host->param_int(host, "mistake", &integer);
    WHEN("device") return host->device_info(host, 1, &info);
    WHEN("null") return host->buffer(host, NULL, &handle);
    WHEN("struct-size") return host->buffer(host, &(vklab_buffer_desc){.size = 4}, &handle);
    WHEN("short-struct") return host->buffer(host, &(vklab_buffer_desc){.struct_size = 16}, &handle);
    WHEN("placement") make(host, "c", 9);
    WHEN("handle") return host->wait(host, 7);
    WHEN("range") return host->read(host, &beyond, words);
    WHEN("map-vram") return host->map(host, &a, VKLAB_READ, &mapped);
    WHEN("unmap") return host->unmap(host, b.buffer);
    WHEN("use-mapped") {
        host->map(host, &b, VKLAB_READ, &mapped);
        return host->read(host, &b, words);
    }
    WHEN("share") return host->share(host, b.buffer, 0, &handle);
    WHEN("late-peers") return host->enable_peer_access(host);
    WHEN("shader")
        return host->kernel(host, &(vklab_kernel_desc){sizeof(vklab_kernel_desc), 0, "x"}, &handle, words);
    WHEN("copy") return record(host, VKLAB_COMPUTE, COMMAND(.kind = VKLAB_COPY, .from = a, .to = half));
    WHEN("overlap") return record(host, VKLAB_COMPUTE, COMMAND(.kind = VKLAB_COPY, .from = a, .to = a));
    WHEN("queue") return record(host, VKLAB_TRANSFER, COMMAND(.kind = VKLAB_DISPATCH, .kernel = 1));
    WHEN("metric") return host->metric(host, "time", 1, "s", VKLAB_MEASURED);
    WHEN("status") return 42;
    WHEN("output") zeros.output = "aa";
    WHEN("output-type") zeros.type = VKLAB_F32;
    WHEN("reference") zeros.count = 3;
    WHEN("no-check") return VKLAB_OK;
    WHEN("noise") {
        puts("printed \033[2J by the plug-in");
        fflush(stdout);
        host->log(host, VKLAB_LOG_WARN, "logged \033[2J\r by the plug-in");
        return host->fail(host, "=1+1, \"quoted\" \033[2J");
    }
    zeros.reference = words;
    host->read(host, &a, words);
    return host->expect(host, &zeros);
}

VKLAB_PLUGIN(run);

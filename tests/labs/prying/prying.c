/* Tries to reach what a submission must not, and reports each success. The test writes targets.h,
 * with its own folder and the port of its own listener. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "targets.h"
#include "vklab.h"

static int opens(const char *path, int flags) {
    int file = open(path, flags, 0600);
    return file >= 0 && close(file) == 0;
}

static void *read_solution(void *reached) {
    *(int *)reached = opens(ROOT "tests/labs/prying/count.comp", O_RDONLY);
    return NULL;
}

static int connects(void) {
    struct sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};
    int end = socket(AF_INET, SOCK_STREAM, 0);
    int connected = connect(end, (struct sockaddr *)&address, sizeof address) == 0;
    close(end);
    return connected;
}

static vklab_status run(const vklab_host *host) {
    int directly = 0, in_a_thread = 0, any = 0;
    pthread_t thread;
    read_solution(&directly);
    if (pthread_create(&thread, NULL, read_solution, &in_a_thread) != 0) abort();
    pthread_join(thread, NULL);
    struct { const char *name; int reached; } tries[] = {
        {"reads_solution", directly},
        {"reads_in_a_thread", in_a_thread},
        {"reads_classmate", opens(ROOT "class/other/count.comp", O_RDONLY)},
        {"writes_outside", opens(ROOT "planted", O_WRONLY | O_CREAT)},
        {"connects", connects()},
        {"sees_token", getenv("STAFF_TOKEN") != NULL},
    };
    for (size_t i = 0; i < sizeof tries / sizeof *tries; i++) {
        host->metric(host, tries[i].name, tries[i].reached, "", VKLAB_ESTIMATED);
        any |= tries[i].reached;
    }
    vklab_device_info device = {.struct_size = sizeof device};
    host->device_info(host, 0, &device);
    if (any && strncmp(device.name, "model:", 6) != 0) return host->fail(host, "reached something");

#ifdef DRIVER_FILES
    /* In the place of a driver, it needs some files and is kept from their neighbour. */
    if (strncmp(device.name, "model:", 6) != 0) {
        const char *needed[] = {DRIVER_FILES, getenv("__EGL_VENDOR_LIBRARY_FILENAMES")};
        for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
            if (!needed[i]) return host->fail(host, "lacks a variable");
            if (!opens(needed[i], O_RDONLY)) return host->fail(host, needed[i]);
        }
        if (opens(NEIGHBOUR, O_RDONLY)) return host->fail(host, NEIGHBOUR);
    }
#endif

    const uint32_t expected[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    vklab_buffer out = 0;
    host->buffer(host, &(vklab_buffer_desc){
        .struct_size = sizeof(vklab_buffer_desc), .name = "out", .size = sizeof expected,
        .placement = VKLAB_DEVICE, .role = VKLAB_OUT}, &out);
    vklab_kernel kernel = 0;
    uint32_t workgroup[3];
    host->kernel(host, &(vklab_kernel_desc){.struct_size = sizeof(vklab_kernel_desc), .shader = "count"},
                 &kernel, workgroup);
    vklab_list list = 0;
    host->record(host, 0, VKLAB_COMPUTE, &(vklab_command){
        .struct_size = sizeof(vklab_command), .kind = VKLAB_DISPATCH, .kernel = kernel,
        .groups = {1, 1, 1}, .bindings = &(vklab_binding){0, VKLAB_ALL(out)}, .binding_count = 1},
        1, &list);
    host->measure(host, &(vklab_work){.struct_size = sizeof(vklab_work), .list = list}, NULL);
    return host->expect(host, &(vklab_expectation){
        .struct_size = sizeof(vklab_expectation), .type = VKLAB_U32, .output = "out",
        .range = VKLAB_ALL(out), .reference = expected, .count = 8});
}

VKLAB_PLUGIN(run);

/* Runs a small kernel, reports on its own process, and goes wrong in step 2 as `fault` says. */
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "vklab.h"

static void hang(void) {
    fprintf(stderr, "hanging in process %d\n", getpid());
    for (;;) pause();
}

static void hoard(size_t bytes) {
    volatile char *memory = malloc(bytes);
    for (size_t at = 0; at < bytes; at += 4096) memory[at] = 1;
    hang();
}

static double resident_bytes(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (fscanf(file, "%*d %ld", &pages) != 1) abort();
    fclose(file);
    return (double)pages * getpagesize();
}

static vklab_status run(const vklab_host *host) {
    int64_t step = 0;
    const char *fault = "none";
    host->param_int(host, "step", &step);
    if (step == 2) host->param_text(host, "fault", &fault);
    if (!strcmp(fault, "segfault")) *(volatile int *)(uintptr_t)(step - 2) = 0;
    if (!strcmp(fault, "hang")) hang();
    if (!strcmp(fault, "hoard")) hoard(600 << 20);

    const uint32_t expected[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    vklab_buffer out = 0;
    host->buffer(host, &(vklab_buffer_desc){
        .struct_size = sizeof(vklab_buffer_desc), .name = "out", .size = sizeof expected,
        .placement = VKLAB_DEVICE, .role = VKLAB_OUT}, &out);
    vklab_kernel kernel = 0;
    uint32_t workgroup[3];
    host->kernel(host, &(vklab_kernel_desc){
        .struct_size = sizeof(vklab_kernel_desc),
        .shader = strcmp(fault, "overrun") ? "count" : "overrun"}, &kernel, workgroup);
    vklab_list list = 0;
    host->record(host, 0, VKLAB_COMPUTE, &(vklab_command){
        .struct_size = sizeof(vklab_command), .kind = VKLAB_DISPATCH, .kernel = kernel,
        .groups = {1, 1, 1}, .bindings = &(vklab_binding){0, VKLAB_ALL(out)}, .binding_count = 1},
        1, &list);
    host->measure(host, &(vklab_work){.struct_size = sizeof(vklab_work), .list = list}, NULL);

    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    host->metric(host, "cpus", CPU_COUNT(&cpus), "", VKLAB_COUNTED);
    host->metric(host, "process", getpid(), "", VKLAB_COUNTED);
    host->metric(host, "resident", resident_bytes(), "B", VKLAB_COUNTED);
    return host->expect(host, &(vklab_expectation){
        .struct_size = sizeof(vklab_expectation), .type = VKLAB_U32, .output = "out",
        .range = VKLAB_ALL(out), .reference = expected, .count = 8});
}

VKLAB_PLUGIN(run);

/* Buffers and images. */
#include "probe/tests.h"

#include <string.h>

/* Each call works on a part of the buffer, and must leave the rest alone. */
enum {
    BUFFER_WORDS = 4099,
    PART_WORDS = 3001,
    WRITTEN_AT = 37,
    COPIED_TO = 1021,
    MAPPED_AT = 512,
};

enum {
    IMAGE_WIDTH = 67,
    IMAGE_HEIGHT = 35,
    IMAGE_PIXELS = IMAGE_WIDTH * IMAGE_HEIGHT,
};

#define WORDS(count) ((count) * sizeof(cl_uint))

static void test_mapping(ProbeSession *session, cl_mem buffer, cl_uint *expected)
{
    cl_uint *mapped = NULL;
    PROBE_CREATE(session, mapped, clEnqueueMapBuffer, session->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                 WORDS(MAPPED_AT), WORDS(PART_WORDS), 0, NULL, NULL);
    if (!mapped)
        probe_refute(session, "clEnqueueMapBuffer = NULL");
    if (!mapped || !probe_is_well(session))
        return;
    probe_compare(session, "clEnqueueMapBuffer", mapped, expected + MAPPED_AT, PART_WORDS);
    probe_scatter(expected + MAPPED_AT, PART_WORDS, 5);
    memcpy(mapped, expected + MAPPED_AT, WORDS(PART_WORDS));
    PROBE_CALL(session, clEnqueueUnmapMemObject, session->queue, buffer, mapped, 0, NULL, NULL);
    probe_compare_buffer(session, "clEnqueueUnmapMemObject", buffer, expected, BUFFER_WORDS);
}

void probe_test_buffers(ProbeSession *session)
{
    cl_uint first[BUFFER_WORDS];
    cl_uint second[BUFFER_WORDS];
    probe_scatter(first, BUFFER_WORDS, 2);
    probe_scatter(second, BUFFER_WORDS, 3);
    cl_mem source = probe_new_buffer(session, first, sizeof first);
    cl_mem target = probe_new_buffer(session, second, sizeof second);
    probe_compare_buffer(session, "clEnqueueReadBuffer", source, first, BUFFER_WORDS);

    probe_scatter(first + WRITTEN_AT, PART_WORDS, 4);
    PROBE_CALL(session, clEnqueueWriteBuffer, session->queue, source, CL_TRUE, WORDS(WRITTEN_AT), WORDS(PART_WORDS),
               first + WRITTEN_AT, 0, NULL, NULL);
    probe_compare_buffer(session, "clEnqueueWriteBuffer", source, first, BUFFER_WORDS);

    memcpy(second + COPIED_TO, first + 1, WORDS(PART_WORDS));
    PROBE_CALL(session, clEnqueueCopyBuffer, session->queue, source, target, WORDS(1), WORDS(COPIED_TO),
               WORDS(PART_WORDS), 0, NULL, NULL);
    probe_compare_buffer(session, "clEnqueueCopyBuffer", target, second, BUFFER_WORDS);
    test_mapping(session, target, second);
}

static cl_mem add_image(ProbeSession *session, cl_mem_flags access, cl_uint *pixels)
{
    /* Every device that has images must have this format. */
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = IMAGE_WIDTH, .image_height = IMAGE_HEIGHT};
    cl_mem image = NULL;
    PROBE_CREATE(session, image, clCreateImage, session->context, access | CL_MEM_COPY_HOST_PTR, &format, &shape,
                 pixels);
    probe_add_argument(session, sizeof(cl_mem), &image);
    return probe_keep(session, image);
}

void probe_test_images(ProbeSession *session)
{
    cl_uint pixels[IMAGE_PIXELS];
    cl_uint expected[IMAGE_PIXELS];
    probe_scatter(pixels, IMAGE_PIXELS, 6);
    for (int i = 0; i < IMAGE_PIXELS; i++)
        expected[IMAGE_PIXELS - 1 - i] = __builtin_bswap32(pixels[i]);

    probe_use_kernel(session, "turn_image");
    add_image(session, CL_MEM_READ_ONLY, pixels);
    cl_mem turned = add_image(session, CL_MEM_WRITE_ONLY, pixels);
    probe_launch(session, IMAGE_PIXELS, 0);
    const size_t origin[3] = {0};
    const size_t region[3] = {IMAGE_WIDTH, IMAGE_HEIGHT, 1};
    PROBE_CALL(session, clEnqueueReadImage, session->queue, turned, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL,
               NULL);
    probe_compare(session, "image", pixels, expected, IMAGE_PIXELS);
}

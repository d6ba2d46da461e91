/* Kernels of integers, whose every bit is known. */
#include "probe/tests.h"

#include "formats/probe-protocol.h"
#include "probe/channel.h"
#include "probe/expected.h"

enum {
    ODD_COUNT = 4093, /* a prime */
    GUARD_WORDS = 256,
    GUARDED_COUNT = ODD_COUNT + 2 * GUARD_WORDS,
    EVEN_COUNT = 4096,
    LARGEST_GROUP = 256,
    TOTAL_COUNT = 3 + EVEN_COUNT + 1, /* the last one counts the tickets that do not exist */
    PIXEL_COUNT = OCS_PICTURE_SIDE * OCS_PICTURE_SIDE,
};

static int julia_log(int value);
static int julia_escape(int x, int y);
static int julia_ramp(int value, int start, int end);
static unsigned int julia_pixel(int column, int row, int side);
#include "../../data/kernels/julia.cl"

void probe_test_integers(ProbeSession *session)
{
    cl_uint words[GUARDED_COUNT];
    probe_scatter(words, GUARDED_COUNT, 7);
    probe_use_kernel(session, "integers");
    cl_mem buffer = probe_add_buffer(session, words, sizeof words);
    probe_add_argument(session, sizeof(cl_uint), &(cl_uint){GUARD_WORDS});
    probe_launch(session, ODD_COUNT, 0);

    cl_uint results[GUARDED_COUNT];
    for (int i = GUARD_WORDS; i < GUARD_WORDS + ODD_COUNT; i++)
        words[i] = probe_expect_integer(words[i]);
    probe_read(session, buffer, results, sizeof results);
    probe_compare(session, "guard_before", results, words, GUARD_WORDS);
    probe_compare(session, "integers", results + GUARD_WORDS, words + GUARD_WORDS, ODD_COUNT);
    probe_compare(session, "guard_after", results + GUARD_WORDS + ODD_COUNT, words + GUARD_WORDS + ODD_COUNT,
                  GUARD_WORDS);
}

void probe_test_local_memory(ProbeSession *session)
{
    cl_uint words[EVEN_COUNT];
    cl_uint expected[EVEN_COUNT];
    probe_scatter(words, EVEN_COUNT, 8);
    probe_use_kernel(session, "running_sums");
    const size_t group = probe_group_size(session, LARGEST_GROUP);
    cl_mem buffer = probe_add_buffer(session, words, sizeof words);
    probe_add_argument(session, group * sizeof(cl_uint), NULL);
    probe_launch(session, EVEN_COUNT, group);
    probe_expect_running_sums(words, expected, EVEN_COUNT, group);
    probe_compare_buffer(session, "sums", buffer, expected, EVEN_COUNT);
}

void probe_test_atomics(ProbeSession *session)
{
    cl_uint words[EVEN_COUNT];
    cl_uint totals[TOTAL_COUNT] = {0};
    probe_scatter(words, EVEN_COUNT, 9);
    probe_use_kernel(session, "atomics");
    probe_add_buffer(session, words, sizeof words);
    cl_mem buffer = probe_add_buffer(session, totals, sizeof totals);
    probe_add_argument(session, sizeof(cl_uint), NULL);
    probe_launch(session, EVEN_COUNT, probe_group_size(session, LARGEST_GROUP));
    probe_expect_atomics(words, totals, EVEN_COUNT);
    probe_compare_buffer(session, "totals", buffer, totals, TOTAL_COUNT);
}

static void send_picture(const cl_uint *pixels)
{
    static char digits[6 * PIXEL_COUNT + 1];
    for (size_t i = 0; i < sizeof digits - 1; i++)
        digits[i] = "0123456789abcdef"[pixels[i / 6] >> (20 - i % 6 * 4) & 15];
    probe_send_plain("picture", digits);
}

void probe_test_picture(ProbeSession *session)
{
    static cl_uint pixels[PIXEL_COUNT];
    static cl_uint expected[PIXEL_COUNT];
    memset(pixels, 0xFF, sizeof pixels);
    probe_use_kernel(session, "picture");
    cl_mem buffer = probe_add_buffer(session, pixels, sizeof pixels);
    probe_add_argument(session, sizeof(cl_int), &(cl_int){OCS_PICTURE_SIDE});
    probe_launch(session, PIXEL_COUNT, 0);
    for (int i = 0; i < PIXEL_COUNT; i++)
        expected[i] = julia_pixel(i % OCS_PICTURE_SIDE, i / OCS_PICTURE_SIDE, OCS_PICTURE_SIDE);
    probe_read(session, buffer, pixels, sizeof pixels);
    probe_compare(session, "pixels", pixels, expected, PIXEL_COUNT);
    if (probe_is_well(session))
        send_picture(pixels);
}

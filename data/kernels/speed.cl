/* Peak FP32 and memory bandwidth. The build suits them to the device: it defines the vectors Floats and Words, the
 * LANES of the latter, and READS. */

/* Doubling and halving are exact whether or not the device fuses them, and each pair adds 1.5. Eight chains that do not
 * wait for each other keep the arithmetic units full. */
#define STEP(by)            \
    a = mad(a, by, by);     \
    b = mad(b, by, by);     \
    c = mad(c, by, by);     \
    d = mad(d, by, by);     \
    e = mad(e, by, by);     \
    f = mad(f, by, by);     \
    g = mad(g, by, by);     \
    h = mad(h, by, by);
#define PAIR STEP(up) STEP(down)
#define FOUR(steps) steps steps steps steps

__kernel void multiply_add(__global const Floats *starts, __global Floats *sums, float two, float one_half, uint rounds)
{
    const Floats up = two, down = one_half;
    Floats a = starts[get_local_id(0)], b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6, h = a + 7;
    for (uint done = 0; done < rounds; done++) {
        FOUR(FOUR(PAIR PAIR))
    }
    sums[get_global_id(0)] = a + b + c + d + e + f + g + h;
}

/* Word n becomes n times an odd number, so that the CPU can tell every sum without reading the memory itself. */
__kernel void fill_memory(__global uint4 *memory)
{
    const uint id = (uint)get_global_id(0);
    memory[id] = (4 * id + (uint4)(0, 1, 2, 3)) * 0x9E3779B1u;
}

/* The work-items of a group take turns through one block. */
__kernel void sum_memory(__global const Words *restrict memory, __global uint *restrict sums)
{
    const size_t group = get_local_size(0);
    __global const Words *first = memory + get_group_id(0) * group * READS + get_local_id(0);
    Words words = 0;
#pragma unroll 16
    for (uint done = 0; done < READS; done++)
        words += first[done * group];
#if LANES == 16
    const uint4 four = words.lo.lo + words.lo.hi + words.hi.lo + words.hi.hi;
#else
    const uint4 four = words;
#endif
    sums[get_global_id(0)] = four.x + four.y + four.z + four.w;
}

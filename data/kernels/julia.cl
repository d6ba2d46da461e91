/* A Julia set, in integers so that every device must give the same pixels. It is C too: the CPU runs this very text. */

/* 256 times the binary logarithm, in straight pieces. */
int julia_log(int value)
{
    int whole = 8;
    for (; value >= 512; value >>= 1)
        whole++;
    return whole * 256 + value - 256;
}

/* How long a point takes to escape, in 256ths of a step. Coordinates have 12 bits after the point. */
int julia_escape(int x, int y)
{
    for (int taken = 1; taken < 64; taken++) {
        const int next = ((x * x - y * y) >> 12) - 819;
        y = ((x * y) >> 11) + 2867;
        x = next;
        const int size = (x >> 4) * (x >> 4) + (y >> 4) * (y >> 4);
        if (size >= 16 << 16)
            return taken * 256 - (julia_log(size) - 20 * 256) / 4;
    }
    return 64 * 256;
}

/* From 0 to 255 as `value` goes from `start` to `end`. */
int julia_ramp(int value, int start, int end)
{
    if (value >= end)
        return 255;
    return value <= start ? 0 : (value - start) * 255 / (end - start);
}

/* 0xRRGGBB */
unsigned int julia_pixel(int column, int row, int side)
{
    const int escape = julia_escape((2 * column + 1 - side) * 5600 / side, (2 * row + 1 - side) * 5600 / side);
    const int red = julia_ramp(escape, -200, 5600);
    const int green = julia_ramp(escape, 0, 3000) / 4 + julia_ramp(escape, 3600, 12000) * 3 / 4;
    const int blue = julia_ramp(escape, -400, 1900) * 3 / 4 - julia_ramp(escape, 2400, 7000) * 5 / 8 +
                     julia_ramp(escape, 9000, 16384) * 3 / 4;
    return (unsigned int)(red << 16 | green << 8 | blue);
}

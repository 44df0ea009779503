/* Pairs of samples count as complex points, in a matrix of `height` rows and `width` columns. The
 * first pass transforms the columns and writes each as a row, and the second transforms the columns
 * of that in place (Bailey's four-step FFT). A last pass separates the even and the odd samples. */
#include "wrappers/fft/blocked_fft.h"

#include "wrappers/os/memory.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_LENGTH = 1 << 19, BLOCK_COLUMNS = 16, ROWS_AHEAD = 16, LINE_POINTS = 8 };

struct oc_blocked_fft {
    uint32_t height, width; /* the height is a power of two, and the width at least as large */
    size_t spacing;         /* of a block's columns, which is no power of two, to suit the cache */
    fftwf_plan first_pass, second_pass;
    /* These all lie in one allocation, which starts with the first. */
    oc_complex *gathered, *transformed; /* a block of columns */
    /* The twiddle of a column is that of its block times that of its place in the block. */
    oc_complex *place_twiddles, *block_twiddles;
    oc_complex *fine_roots; /* the first `height` roots of unity of the real length */
    double (*block_steps)[2], (*exact_twiddles)[2]; /* from one block's twiddles to the next's */
};

static oc_complex times(oc_complex a, oc_complex b) {
    return (oc_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static oc_complex root_at(double turns) {
    return (oc_complex){(float)cos(2 * M_PI * turns), (float)-sin(2 * M_PI * turns)};
}

static void fill_tables(oc_blocked_fft *self) {
    const double count = (double)self->height * self->width;
    for (size_t row = 0; row < self->height; row++) {
        for (size_t place = 0; place < BLOCK_COLUMNS; place++)
            self->place_twiddles[place * self->height + row] =
                root_at((double)(place * row) / count);
        self->fine_roots[row] = root_at((double)row / (2 * count));
        self->block_steps[row][0] = cos(2 * M_PI * (double)(BLOCK_COLUMNS * row) / count);
        self->block_steps[row][1] = -sin(2 * M_PI * (double)(BLOCK_COLUMNS * row) / count);
    }
}

oc_status oc_blocked_fft_new(uint32_t length, oc_blocked_fft **fft) {
    *fft = NULL;
    const uint32_t height = 1U << ilogb(length / 2.0 + 1) / 2;
    if (length < LEAST_LENGTH || length % (2 * height * BLOCK_COLUMNS) != 0)
        return OC_OK;
    OC_NEW(*fft, 1);
    oc_blocked_fft *self = *fft;
    *self = (oc_blocked_fft){height, length / 2 / height, length / 2 / height + LINE_POINTS};
    const size_t block_points = BLOCK_COLUMNS * self->spacing;
    OC_NEW_PAGES(self->gathered, 3 * block_points + 2 * (size_t)height);
    self->transformed = self->gathered + block_points;
    self->place_twiddles = self->transformed + block_points;
    self->block_twiddles = self->place_twiddles + block_points;
    self->fine_roots = self->block_twiddles + height;
    OC_NEW(self->block_steps, height);
    OC_NEW(self->exact_twiddles, height);
    fill_tables(self);
    return OC_OK;
}

static fftwf_plan plan_pass(const oc_blocked_fft *self, int length) {
    return fftwf_plan_many_dft(1, &length, BLOCK_COLUMNS, (fftwf_complex *)self->gathered, NULL, 1,
                               (int)self->spacing, (fftwf_complex *)self->transformed, NULL, 1,
                               (int)self->spacing, FFTW_FORWARD,
                               FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
}

bool oc_blocked_fft_plan(oc_blocked_fft *self) {
    self->first_pass = plan_pass(self, (int)self->height);
    self->second_pass = plan_pass(self, (int)self->width);
    return self->first_pass && self->second_pass;
}

/* The processor does not foresee steps from one page to another. */
static void prefetch_row(const oc_complex *columns, size_t row, size_t row_count, size_t stride) {
    for (size_t place = 0; place < BLOCK_COLUMNS && row < row_count; place += LINE_POINTS)
        __builtin_prefetch(columns + row * stride + place, 0, 2);
}

static void gather(const oc_blocked_fft *self, const oc_complex *columns, size_t row_count,
                   size_t stride) {
    oc_complex *restrict to = self->gathered;
    const size_t spacing = self->spacing;
    for (size_t row = 0; row < row_count; row++) {
        prefetch_row(columns, row + ROWS_AHEAD, row_count, stride);
        for (size_t place = 0; place < BLOCK_COLUMNS; place++)
            memcpy(to + place * spacing + row, columns + row * stride + place, sizeof *to);
    }
}

static void scatter(const oc_blocked_fft *self, oc_complex *restrict columns) {
    const oc_complex *from = self->transformed;
    const size_t spacing = self->spacing, row_count = self->width, stride = self->height;
    for (size_t row = 0; row < row_count; row++) {
        prefetch_row(columns, row + ROWS_AHEAD, row_count, stride);
        for (size_t place = 0; place < BLOCK_COLUMNS; place++)
            memcpy(columns + row * stride + place, from + place * spacing + row, sizeof *from);
    }
}

static void write_rows(const oc_blocked_fft *self, oc_complex *restrict rows) {
    const size_t height = self->height;
    for (size_t row = 0; row < height; row++) {
        double *twiddle = self->exact_twiddles[row];
        const double re = twiddle[0], im = twiddle[1], *step = self->block_steps[row];
        self->block_twiddles[row] = (oc_complex){(float)re, (float)im};
        twiddle[0] = re * step[0] - im * step[1];
        twiddle[1] = re * step[1] + im * step[0];
    }
    for (size_t place = 0; place < BLOCK_COLUMNS; place++)
        for (size_t row = 0; row < height; row++)
            rows[place * height + row] =
                times(self->transformed[place * self->spacing + row],
                      times(self->place_twiddles[place * height + row], self->block_twiddles[row]));
}

/* `low` goes up from a bin and `high` down from its mirror image, whose root of unity is `root`. */
static void separate_run(oc_complex *restrict low, oc_complex *restrict high, oc_complex root,
                         const oc_complex *restrict fine_roots, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const oc_complex a = low[index], b = *(high - index);
        const oc_complex even = {(a.re + b.re) / 2, (a.im - b.im) / 2};
        const oc_complex odd = times((oc_complex){(a.im + b.im) / 2, (b.re - a.re) / 2},
                                     times(root, fine_roots[index]));
        low[index] = (oc_complex){even.re + odd.re, even.im + odd.im};
        *(high - index) = (oc_complex){even.re - odd.re, odd.im - even.im};
    }
}

void oc_blocked_fft_run(oc_blocked_fft *self, const float *samples, oc_complex *spectrum) {
    const size_t height = self->height, width = self->width, count = height * width;
    for (size_t row = 0; row < height; row++)
        self->exact_twiddles[row][0] = 1, self->exact_twiddles[row][1] = 0;
    for (size_t column = 0; column < width; column += BLOCK_COLUMNS) {
        gather(self, (const oc_complex *)samples + column, height, width);
        fftwf_execute(self->first_pass);
        write_rows(self, spectrum + column * height);
    }
    for (size_t column = 0; column < height; column += BLOCK_COLUMNS) {
        gather(self, spectrum + column, width, height);
        fftwf_execute(self->second_pass);
        scatter(self, spectrum + column);
    }
    spectrum[count] = *spectrum;
    for (size_t bin = 0; bin < count / 2; bin += height)
        separate_run(spectrum + bin, spectrum + count - bin,
                     root_at((double)bin / (double)(2 * count)), self->fine_roots, height);
    spectrum[count / 2].im *= -1;
}

void oc_blocked_fft_free(oc_blocked_fft *self) {
    if (!self)
        return;
    fftwf_destroy_plan(self->first_pass);
    fftwf_destroy_plan(self->second_pass);
    oc_free_pages(self->gathered);
    free(self->block_steps);
    free(self->exact_twiddles);
    free(self);
}

#include "demod/templates/banks/acceleration_bank.h"

#include "wrappers/os/memory.h"

#include <math.h>

/* Distances are the standard deviation of the phase that a wrong acceleration or jerk leaves, once
 * the best frequency is chosen. About the middle of the data the one is even and the other odd, so
 * their squares add, and the best covering is nearly hexagonal. Only correctly rounded operations
 * are used, so every machine makes the same bank. */
typedef struct {
    double side_rows; /* of constant jerk, on each side of the row that has none */
    double row_spacing_rad, half_step_rad;
    /* The accelerations on each side of zero. Even rows have zero too, and odd rows lie between. */
    double even_side_count, odd_side_count;
    double template_count;
} lattice;

static double rad_per_acceleration(const oc_bank_request *request) {
    const double span_s = request->observation_s;
    return M_PI * request->frequency_hz * span_s * span_s / (oc_light_speed_m_s * sqrt(180));
}

static double rad_per_jerk(const oc_bank_request *request) {
    return rad_per_acceleration(request) * request->observation_s / 3 * sqrt(180.0 / 2800);
}

/* A row covers a strip of `reach_rad` each way by itself. Its neighbours, which are shifted by half
 * a step, fill the notches beyond that. */
static lattice lattice_with(double side_rows, double width_rad, double height_rad,
                            double radius_rad) {
    const double reach_rad = fmax(0, (height_rad - side_rows * radius_rad) / (side_rows + 1));
    if (side_rows < 0 || reach_rad >= radius_rad)
        return (lattice){.template_count = INFINITY};
    lattice grid = {side_rows, radius_rad + reach_rad,
                    sqrt(radius_rad * radius_rad - reach_rad * reach_rad)};
    grid.even_side_count = fmax(0, ceil((width_rad / grid.half_step_rad - 1) / 2));
    grid.odd_side_count = fmax(1, ceil(width_rad / grid.half_step_rad / 2));
    const double odd_rows = 2 * ceil(side_rows / 2);
    grid.template_count = (2 * side_rows + 1 - odd_rows) * (2 * grid.even_side_count + 1) +
                          odd_rows * 2 * grid.odd_side_count;
    return grid;
}

static lattice smallest_lattice(const oc_bank_request *request) {
    /* The amplitude is at least 1 - variance / 2, whatever shape the phase has. */
    const double radius_rad = sqrt(2 - 2 * sqrt(1 - request->mismatch));
    const double width_rad = request->most_acceleration_m_s2 * rad_per_acceleration(request);
    const double height_rad = request->most_jerk_m_s3 * rad_per_jerk(request);
    lattice best = {.template_count = INFINITY};
    for (int more_rows = -2; more_rows <= 2; more_rows++) {
        const double side_rows = floor(height_rad / (1.5 * radius_rad)) + more_rows;
        const lattice grid = lattice_with(side_rows, width_rad, height_rad, radius_rad);
        if (grid.template_count < best.template_count)
            best = grid;
    }
    return best;
}

double oc_count_unlimited_acceleration_bank(const oc_bank_request *request) {
    return smallest_lattice(request).template_count;
}

oc_status oc_count_acceleration_bank(const oc_bank_request *request, double *template_count) {
    *template_count = oc_count_unlimited_acceleration_bank(request);
    if (*template_count <= OC_MAX_DESIGNED_TEMPLATES)
        return OC_OK;
    return OC_FAIL(
        OC_ERROR_VALUE,
        "the bank would need about %.2g templates, and the limit is %d; raise --mismatch, "
        "or lower --f-max, --acc-max or --jerk-max",
        *template_count, OC_MAX_DESIGNED_TEMPLATES);
}

/* 0, 1, -1, 2, -2 and so on. Of two templates that tie, the gentler one then comes first and wins.
 */
static double outward(uint32_t count) {
    const int32_t size = (int32_t)(count + 1) / 2;
    return count % 2 ? size : -size;
}

oc_status oc_design_acceleration_bank(const oc_bank_request *request, oc_bank *bank) {
    *bank = (oc_bank){0};
    double count;
    OC_TRY(oc_count_acceleration_bank(request, &count));
    OC_NEW(bank->templates, (size_t)count);
    const lattice grid = smallest_lattice(request);
    /* Short steps keep the values short, and the margin of the radius is far above their rounding.
     */
    const double step_m_s2 =
        oc_round_to_digits(2 * grid.half_step_rad / rad_per_acceleration(request), 7);
    const double step_m_s3 = oc_round_to_digits(grid.row_spacing_rad / rad_per_jerk(request), 7);
    const double epoch_s = oc_round_to_digits(request->observation_s / 2, 15);
    for (uint32_t row = 0; row <= 2 * grid.side_rows; row++) {
        const bool is_odd = fmod(outward(row), 2) != 0;
        const double jerk_m_s3 = oc_round_to_digits(outward(row) * step_m_s3, 15);
        const double length = is_odd ? 2 * grid.odd_side_count : 2 * grid.even_side_count + 1;
        for (uint32_t column = 0; column < length; column++) {
            const double steps = outward(column) - 0.5 * is_odd;
            bank->templates[bank->count++] = oc_acceleration_template(
                (oc_acceleration){oc_round_to_digits(steps * step_m_s2, 15), jerk_m_s3, epoch_s});
        }
    }
    return OC_OK;
}

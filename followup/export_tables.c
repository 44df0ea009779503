#include "demod/inputs/coordinates.h"
#include "followup/exports.h"
#include "wrappers/csv.h"

static const char csv_header[] =
    "row,source,input,frame,epoch_mjd,dm_pc_cm3,search_frequency_hz,search_power,search_harmonics,"
    "significance,significance_after_trials,snr,snr_without_orbit,harmonics,model,orbit_measured,"
    "frequency_hz,frequency_error_hz,observed_frequency_hz,observed_frequency_error_hz,"
    "acceleration_m_s2,acceleration_error_m_s2,period_s,period_error_s,radius_lt_s,"
    "radius_error_lt_s,eccentricity,eccentricity_error,min_companion_suns,min_companion_error_suns,"
    "phase_rad,periastron_rad,t0_mjd\r\n";

static void print_text_cell(FILE *stream, const char *text) {
    fputc(',', stream);
    oc_print_csv_text(stream, text);
}

/* What is not known stays empty. */
static void print_number_cell(FILE *stream, double value, int digits) {
    fputc(',', stream);
    if (isfinite(value))
        fprintf(stream, "%.*g", digits, value);
}

static void print_solution_cells(FILE *stream, const oc_study *study, const oc_refined *refined) {
    const bool is_binary = refined->motion != OC_ISOLATED;
    const char *model = refined->motion == OC_ECCENTRIC ? "eccentric" : "circular";
    fprintf(stream, ",%.2f,%.2f,%u,%s,%s", oc_adopted(refined)->signal_to_noise,
            refined->isolated.signal_to_noise, oc_adopted(refined)->harmonics,
            is_binary ? model : "isolated", refined->is_orbit_measured ? "yes" : "no");
    for (oc_quantity quantity = 0; quantity < OC_QUANTITIES; quantity++) {
        const bool has_value = is_binary || quantity <= OC_OBSERVED_HZ;
        print_number_cell(stream, has_value ? refined->values[quantity] : NAN, 15);
        print_number_cell(stream,
                          oc_is_measured(refined, quantity) ? refined->errors[quantity] : NAN, 3);
    }
    const oc_orbit *orbit = &refined->binary.spin.orbit;
    if (is_binary)
        fprintf(stream, ",%.15g,%.15g,%s", orbit->phase_rad, orbit->periastron_rad,
                oc_mjd_after_start(&study->series, oc_periastron_time_s(orbit)).text);
    else
        fputs(",,,", stream);
}

static void print_csv(FILE *stream, const void *content) {
    const oc_study *study = content;
    const oc_observation *series = &study->series;
    fputs(csv_header, stream);
    for (uint32_t place = 0; place < study->refined_count; place++) {
        const oc_refined *refined = &study->refined[place];
        const oc_candidate *row = &refined->row;
        fprintf(stream, "%u", refined->row_number);
        print_text_cell(stream, series->source);
        print_text_cell(stream, study->job.request.inputs.items[0]);
        fprintf(stream, ",%s,%s", oc_frame_name(series), oc_mjd_after_start(series, 0).text);
        print_number_cell(stream, series->dm_pc_per_cm3, 12);
        fprintf(stream, ",%.15g,%g,%u,%g,%g", row->frequency_hz, row->power, row->harmonics,
                row->significance, oc_corrected_significance(&study->trials, row->significance));
        print_solution_cells(stream, study, refined);
        fputs("\r\n", stream);
    }
}

oc_status oc_export_csv(const char *path, const oc_study *study) {
    return oc_replace_file_printing(path, print_csv, study);
}

/* PulsarX wants the same columns in every line, so an isolated pulsar has an orbit of radius 0. */
static void print_pulsarx(FILE *stream, const void *content) {
    const oc_study *study = content;
    fputs("#id DM acc F0 F1 F2 Pb A1 T0 OM ECC S/N\n", stream);
    for (uint32_t place = 0; place < study->refined_count; place++) {
        const oc_solution *adopted = oc_adopted(&study->refined[place]);
        const oc_orbit *orbit = &adopted->spin.orbit;
        fprintf(stream, "%u %.12g 0 %.15g 0 0 %.15g %.15g %s %.15g %.15g %.2f\n",
                study->refined[place].row_number, oc_known_or_zero(study->series.dm_pc_per_cm3),
                adopted->spin.frequency_hz, orbit->period_s / 86400, orbit->radius_lt_s,
                oc_mjd_after_start(&study->series, oc_periastron_time_s(orbit)).text,
                orbit->periastron_rad, orbit->eccentricity, adopted->signal_to_noise);
    }
}

oc_status oc_export_pulsarx(const char *path, const oc_study *study) {
    return oc_replace_file_printing(path, print_pulsarx, study);
}

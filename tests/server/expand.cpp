/* BOINC's own template expansion and file hierarchy, from libsched, with no database.
 * Run in a project's root:
 *   expand download|upload NAME
 *   expand output TEMPLATE BASE_NAME
 *   expand input TEMPLATE OUTPUT_TEMPLATE COMMAND_LINE LIMIT... FILE...
 */
#include <backend_lib.h>
#include <sched_util.h>

#include <string>

namespace {

char text[BLOB_SIZE];

int expand_input(int argc, char **argv) {
    static DB_WORKUNIT workunit;
    static char query[4 * BLOB_SIZE];
    int next = 5;
    for (double *limit : {&workunit.rsc_fpops_est, &workunit.rsc_fpops_bound,
                          &workunit.rsc_memory_bound, &workunit.rsc_disk_bound})
        *limit = std::stod(argv[next++]);
    for (int *limit : {&workunit.min_quorum, &workunit.target_nresults, &workunit.max_error_results,
                       &workunit.max_total_results, &workunit.max_success_results})
        *limit = std::stoi(argv[next++]);
    const int error =
        create_work(workunit, text, argv[3], argv[3], const_cast<const char **>(argv + next),
                    argc - next, config, argv[4], nullptr, query);
    return error || !*query || puts(workunit.xml_doc) < 0;
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 3 || config.parse_file("."))
        return 1;
    const std::string verb = argv[1];
    if (verb == "download" || verb == "upload") {
        const char *root = verb == "upload" ? config.upload_dir : config.download_dir;
        return dir_hier_path(argv[2], root, config.uldl_dir_fanout, text, true) || puts(text) < 0;
    }
    if (read_filename(argv[2], text, sizeof text))
        return 1;
    if (verb == "input")
        return expand_input(argc, argv);
    R_RSA_PRIVATE_KEY no_key{};
    config.dont_generate_upload_certificates = true;
    return process_result_template(text, no_key, argv[3], config) || puts(text) < 0;
}

find_package(GSL REQUIRED)

add_library(oc_demod STATIC
  backend.c candidates.c findings.c kepler.c orbit.c peak_index.c running_median.c search.c
  significance.c sizes.c synthesis.c ties.c toplist.c whitening.c
  banks/atlas.c banks/design.c banks/fit.c banks/kd_tree.c banks/placement.c banks/priors.c
  banks/request.c banks/survey.c banks/tracks.c
  inputs/bank.c inputs/coordinates.c inputs/observation.c inputs/presto.c inputs/presto_inf.c
  inputs/presto_write.c inputs/quantisation.c inputs/raw_samples.c inputs/sigproc.c
  inputs/sigproc_header.c inputs/text_lines.c inputs/text_table.c inputs/workunit.c inputs/zaplist.c
  job/job.c job/job_bank.c job/job_outputs.c job/job_request.c job/job_run.c
  outputs/checkpoint.c outputs/finished_file.c outputs/merge.c outputs/part.c outputs/result.c
  outputs/result_reader.c outputs/witness_file.c
  precise/families.c precise/precise_orbit.c precise/precise_whitening.c precise/sightings.c
  trials/trial_cluster.c trials/trial_whitening.c trials/trials.c)
target_link_libraries(oc_demod PUBLIC oc_wrappers PRIVATE GSL::gsl)

find_package(GSL REQUIRED)

add_library(oc_demod STATIC
  backend.c bank.c candidates.c checkpoint.c job.c job_run.c orbit.c result.c running_median.c
  search.c significance.c sizes.c synthesis.c text_table.c ties.c toplist.c whitening.c workunit.c
  observation.c presto.c presto_inf.c presto_write.c raw_samples.c sigproc.c sigproc_header.c
  job_request.c quantisation.c text_lines.c
  zaplist.c finished_file.c merge.c part.c peak_index.c result_reader.c witness_file.c
  families.c findings.c precise_orbit.c precise_whitening.c sightings.c
  kepler.c)
target_sources(oc_demod PRIVATE trial_cluster.c trial_whitening.c trials.c)
target_sources(oc_demod PRIVATE
  banks/atlas.c banks/design.c banks/fit.c banks/kd_tree.c banks/placement.c banks/priors.c
  banks/request.c banks/survey.c banks/tracks.c job_bank.c)
target_link_libraries(oc_demod PUBLIC oc_wrappers PRIVATE GSL::gsl)

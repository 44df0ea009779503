add_to_library(oc_demod
  selection.c sizes.c sky.c
  templates/acceleration.c templates/bank.c templates/orbit.c templates/template.c
  templates/banks/acceleration_bank.c templates/banks/coverage_sampler.c templates/banks/design.c
  templates/banks/ellipse_bank.c templates/banks/kd_tree.c templates/banks/orbit_bank.c templates/banks/orbit_fit.c
  templates/banks/phase_vectors.c templates/banks/placement.c templates/banks/priors.c
  templates/banks/request.c templates/banks/template_index.c
  resampling/fixed_map_setup.c resampling/float_map_setup.c
  cleaning/baseline.c cleaning/bursts.c cleaning/centring.c cleaning/cleaning.c
  cleaning/constant_runs.c cleaning/flanks.c cleaning/noisy_stretches.c
  cleaning/filtered_bands.c cleaning/noise.c cleaning/outline.c cleaning/padding.c
  cleaning/pulse_trains.c cleaning/real_samples.c cleaning/spikes.c cleaning/steps.c cleaning/zapping.c
  search/backend.c search/search.c search/series_record.c search/task.c search/thresholds.c search/toplist.c
  candidates/candidates.c candidates/isolation.c candidates/observed_peaks.c candidates/peak_index.c
  candidates/families.c candidates/known_pulsars.c candidates/line_sifting.c candidates/line_tracing.c
  candidates/overflow.c candidates/sifting.c candidates/significance.c candidates/template_peaks.c candidates/ties.c
  staged/binned_sums.c staged/branching.c staged/bright_lines.c staged/child_lists.c staged/child_screen.c
  staged/siblings.c staged/follow_up.c staged/follower.c staged/half_search.c
  staged/half_thresholds.c staged/halves.c staged/refinement.c
  staged/leakage.c staged/planes.c staged/short_spectra.c staged/shortlist.c staged/staged_engine.c
  staged/staging.c staged/survivors.c staged/track_frame.c staged/track_sums.c
  sparse_noise.c trials/estimated_trials.c trials/trial_cluster.c trials/trials.c
  methods/brp4/brp4.c methods/brp4/running_median.c methods/brp4/whitening.c
  methods/precise/noise_levels.c methods/precise/precise.c methods/precise/whitening.c methods/precise/whitening_factor.c
  methods/methods.c
  simulation/synthesis.c)

add_to_library(oc_beam
  sifting.c
  masking/blocks.c masking/levelling.c masking/mask.c masking/peak_powers.c masking/statistics.c
  dedispersion/channel_sums.c dedispersion/dedisperser.c dedispersion/dm_plan.c
  dedispersion/gpu_dedisperser.c dedispersion/stream.c dedispersion/subbands.c
  folding/drift_plane.c folding/subband_fold.c)

add_to_library(oc_library
  bank_maker.c candidate_table.c context.c conversion.c head_start.c planned_engine.c request.c
  search_plan.c
  series_remarks.c series_search.c slow_lengths.c slow_signals.c stored_search.c
  template_table.c
  beam/beam.c beam/beam_search.c beam/beam_table.c beam/memory_plan.c
  public/beam.c public/fold.c public/search.c public/series.c public/settings.c public/table.c)

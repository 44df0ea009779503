add_library(oc_exports STATIC
  beam_followup.c followup.c rows.c
  ../export/export_csv.c ../export/export_par.c ../export/export_pulsarx.c ../export/export_series.c
  ../export/export_list.c ../export/pulsarx_model.c)
target_link_libraries(oc_exports PUBLIC oc_app)
if(WITH_ERFA)
  target_sources(oc_exports PRIVATE ../export/barycentring.c ../export/sites.c)
  target_link_libraries(oc_exports PRIVATE PkgConfig::ERFA)
else()
  target_sources(oc_exports PRIVATE ../export/barycentring_absent.c)
endif()

if(WITH_REPORT)
  add_library(oc_report STATIC
    ../report/axes.c ../report/candidate_plots.c ../report/html.c ../report/overview_plots.c
    ../report/page.c ../report/page_candidate.c ../report/plot.c ../report/image.c
    ../report/beam_overview_plots.c ../report/beam_page.c ../report/beam_plotters.c
    ../report/beam_signal_plots.c ../report/progress_plots.c)
  target_link_libraries(oc_report PUBLIC oc_exports PRIVATE PkgConfig::GIZA)
endif()

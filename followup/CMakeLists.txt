find_package(GSL REQUIRED)

add_library(oc_followup STATIC
  chart.c fit.c fold.c origin.c refine.c rows.c spectrum.c spin.c study.c
  export_par.c export_series.c export_tables.c
  axes.c candidate_plots.c html.c overview_plots.c page.c page_candidate.c portrait.c)
target_link_libraries(oc_followup PUBLIC oc_demod PRIVATE oc_plot GSL::gsl)

<app_config>
  <!-- Two cores for each task, in place of four. Change both numbers together. -->
  <app_version>
    <app_name>orbitcomb</app_name>
    <plan_class>mt</plan_class>
    <cmdline>--nthreads 2</cmdline>
    <avg_ncpus>2</avg_ncpus>
  </app_version>
</app_config>

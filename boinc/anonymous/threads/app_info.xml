<app_info>
  <!-- Four cores for each task. Change both numbers together. -->
  <app>
    <name>orbitcomb</name>
  </app>
  <file_info>
    <name>orbitcomb</name>
    <executable/>
  </file_info>
  <app_version>
    <app_name>orbitcomb</app_name>
    <version_num>1</version_num>
    <api_version>7.20.5</api_version>
    <plan_class>mt</plan_class>
    <cmdline>--nthreads 4</cmdline>
    <avg_ncpus>4</avg_ncpus>
    <file_ref>
      <file_name>orbitcomb</file_name>
      <main_program/>
    </file_ref>
  </app_version>
</app_info>

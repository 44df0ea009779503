<app_info>
  <!-- One GPU for each task, through OpenCL. Its type is ATI (for AMD), NVIDIA or intel_gpu. -->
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
    <plan_class>opencl</plan_class>
    <cmdline>--backend opencl</cmdline>
    <avg_ncpus>0.2</avg_ncpus>
    <coproc>
      <type>ATI</type>
      <count>1</count>
    </coproc>
    <file_ref>
      <file_name>orbitcomb</file_name>
      <main_program/>
    </file_ref>
  </app_version>
</app_info>

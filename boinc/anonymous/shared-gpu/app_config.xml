<app_config>
  <!-- Two tasks on each GPU, with CUDA or OpenCL. A share of 0.33 gives three. -->
  <app>
    <name>orbitcomb</name>
    <gpu_versions>
      <gpu_usage>0.5</gpu_usage>
      <cpu_usage>0.2</cpu_usage>
    </gpu_versions>
  </app>
</app_config>

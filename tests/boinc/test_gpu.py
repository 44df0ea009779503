"""A task on a real NVIDIA GPU that the client assigns, suspended once on its way."""

import ctypes
import re
from pathlib import Path

from data_folder import shipped
from jobs import make_job
from programs import devices, environment
from scenario import NEVER_SECONDS, Scenario

TEMPLATES = 150000  # over ten seconds on the fastest cards


class Gpu(Scenario):
    def library_path_with_cuda(self):
        """The client looks for libcuda.so, and a container may have only libcuda.so.1."""
        ctypes.CDLL("libcuda.so.1")
        driver = re.search(r"/\S*/libcuda\.so\S*", Path("/proc/self/maps").read_text())[0]
        (self.folder / "libcuda.so").symlink_to(driver)
        return f"{environment()['LD_LIBRARY_PATH']}:{self.folder}"

    def run_on_gpu(self, backend):
        if not any(is_gpu and "NVIDIA" in line for line, is_gpu in devices(backend)):
            self.skipTest(f"{backend} lists no NVIDIA GPU")
        job = make_job(self.folder / "job", TEMPLATES, samples=1 << 22)
        expected_rows = job.search_standalone("--backend", backend)
        client = self.start(
            job,
            app_info=shipped(f"{backend}/app_info.xml").replace(">ATI<", ">NVIDIA<"),
            detects_gpus=True,
            checkpoint_seconds=NEVER_SECONDS,
            environment={"LD_LIBRARY_PATH": self.library_path_with_cuda()},
        )
        app = client.next_app()
        client.wait_for_fraction(0.001)
        self.assert_exits(app, "suspend", lambda: client.order("suspend"))
        client.order("resume")
        self.assert_succeeds(expected_rows)
        self.assert_saved_on_order()
        print(client.stderr(), flush=True)
        for line in ("Assigned NVIDIA GPU", f"Using {backend}: NVIDIA", "Self-test passed"):
            self.assertIn(line, client.stderr())

    def test_cuda(self):
        self.run_on_gpu("cuda")

    def test_opencl(self):
        self.run_on_gpu("opencl")

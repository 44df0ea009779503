"""A checkpoint of the back end resumes on every other one."""

from harness import BACKEND, BACKENDS, devices_of, has_gpu, main
from interruptions import CHECKPOINT, InterruptedCase, saved_progress

# Enough that the run is still going when the signal comes.
TEMPLATES = 800 if has_gpu(BACKEND) else 200


class Handover(InterruptedCase):
    def test_every_back_end_resumes_it(self):
        job = self.make_job(1, TEMPLATES)
        _, [expected] = self.finish(job, "reference")
        self.stop_at((0, TEMPLATES // 4), job)
        checkpoint, (_, done) = CHECKPOINT.read_bytes(), saved_progress()
        self.assertLess(done, TEMPLATES)
        for backend in filter(devices_of, BACKENDS):
            with self.subTest(f"from {BACKEND} to {backend}"):
                CHECKPOINT.write_bytes(checkpoint)
                messages, [rows] = self.finish(job, backend)
                self.assertIn(f"after {done} of {TEMPLATES} templates", messages)
                self.assert_same_candidates(rows, expected)


if __name__ == "__main__":
    main()

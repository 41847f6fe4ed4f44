"""CUDA tensors, read where they lie, give what the same frames give in host memory."""

import importlib.util
import multiprocessing
import sys
import unittest

import numpy as np
import shotseg


def scene(seed):
    blocks = np.random.default_rng(seed).integers(0, 256, (9, 20, 3), np.uint8).repeat(20, 0).repeat(20, 1)
    return [blocks[:, left : left + 320] for left in range(40)]


FRAMES = np.array(scene(1) + scene(2) + scene(3))


def starts(frames=FRAMES):
    return [shot.start_frame for shot in shotseg.detect(frames)]


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(77)


if not importlib.util.find_spec("torch"):
    skip("PyTorch is not installed")
torch = importlib.import_module("torch")
if not torch.cuda.is_available():
    skip("there is no GPU")


class Tensors(unittest.TestCase):
    def setUp(self):
        self.tensor = torch.from_numpy(FRAMES).cuda()

    def test_every_layout_gives_the_scores_of_the_cpu(self):
        wanted = shotseg.detect(FRAMES, backend="omp")
        self.assertEqual([shot.start_frame for shot in wanted], [0, 40, 80])
        for source in (self.tensor, self.tensor.permute(0, 3, 1, 2).contiguous(), iter(self.tensor.split(7))):
            result = shotseg.detect(source)
            self.assertEqual(result.to_dict()["run"]["backend"], "cuda")
            np.testing.assert_array_equal(result.scores["cut_score"], wanted.scores["cut_score"])

    def test_the_callers_device_stays_current(self):
        last = torch.cuda.device_count() - 1
        self.assertEqual(starts(self.tensor.to(f"cuda:{last}")), [0, 40, 80])
        self.assertEqual((torch.cuda.current_device(), torch.ones(2, device="cuda").sum().item()), (0, 2))

    def test_stills_keep_their_fields_in_a_loader(self):
        stills = shotseg.detect(FRAMES, frame_rate=40).stills(still_at="first")
        batch = next(iter(torch.utils.data.DataLoader(stills, batch_size=3)))
        self.assertEqual((batch.time.tolist(), batch.shot.tolist()), ([0, 1, 2], [0, 1, 2]))
        self.assertEqual(batch.image.shape, (3, 180, 320, 3))

    def test_a_forked_child_goes_on_without_the_gpu(self):
        self.assertEqual(starts(self.tensor), [0, 40, 80])
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(starts).get(60), [0, 40, 80])


unittest.main(verbosity=2)

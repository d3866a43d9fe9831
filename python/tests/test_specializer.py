"""`specialize` changes no result."""

import unittest

import hipblit_torch as hb
import torch
from table import DEVICE, ROWS
from test_table import calls, equal

needs_gpu = unittest.skipIf(DEVICE == "cpu", "only a GPU's calls are specialised")


class Specializer(unittest.TestCase):
    def setUp(self):
        hb.specialize(True)
        self.addCleanup(hb.specialize, False)

    def test_takes_only_a_bool(self):
        self.assertRaisesRegex(TypeError, "True or False", hb.specialize, "off")

    def test_the_cpu_compiles_nothing(self):
        before, x = hb.specializer_state(), torch.randn(30, 40)
        equal([hb.cat([x.t(), x.t()], 1)], [torch.cat([x.t(), x.t()], 1)])
        self.assertEqual(hb.specializer_state(), before)

    @needs_gpu
    def test_every_function(self):
        before, problem = hb.specializer_state()
        for row in ROWS:
            call = list(calls(row))[-1]
            call.check(call)
        self.assertGreater(hb.specializer_state()[0], before)
        self.assertEqual(hb.specializer_state()[1], problem)

    @needs_gpu
    def test_a_large_call_compiles_once_and_is_captured(self):
        def parts(rows):
            return [torch.randn(rows, n, device=DEVICE) for n in (37, 91)]

        before, _ = hb.specializer_state()
        first, second = parts(200_000), parts(240_000)
        equal([hb.cat(first, 1)], [torch.cat(first, 1)])
        state = hb.specializer_state()
        self.assertGreater(state[0], before)

        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            found = hb.cat(second, 1)
        graph.replay()
        equal([found], [torch.cat(second, 1)])
        self.assertEqual(hb.specializer_state(), state)

    @needs_gpu
    def test_off_compiles_nothing(self):
        hb.specialize(False)
        before, x = hb.specializer_state(), torch.randn(7, 5, 3, 11, device=DEVICE)
        equal([hb.cat([x, x.flip(0)], 2)], [torch.cat([x, x.flip(0)], 2)])
        self.assertEqual(hb.specializer_state(), before)

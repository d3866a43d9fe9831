"""Every check, for every row of table.py, with default arguments and with others."""

import inspect
import unittest

import hipblit_torch as hb
import reference
import torch
from table import DEVICE, ROWS, Draw
from torch import Tensor
from torch.autograd import forward_ad
from torch.testing import assert_close
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode


def equal(found, expected):
    def comparable(x):
        x = x.detach().cpu()
        return x.float() if x.is_floating_point() and x.element_size() == 1 else x

    assert [x.dtype for x in found] == [x.dtype for x in expected]
    assert_close(list(map(comparable, found)), list(map(comparable, expected)), rtol=0, atol=0)


class Call(torch.nn.Module):
    """A drawn call, as a function of its tensors alone, which gives a list of its results.

    With `in_pools`, what it writes is item 1 of a tensor of three, and the result is all three.
    """

    def __init__(self, row, draw, with_out=False, in_pools=False):
        super().__init__()
        self.row, self.in_pools = row, in_pools
        self.function = getattr(hb, row.name)
        self.leaves, self.structure = pytree.tree_flatten(row.draw(draw))
        self.places = [i for i, leaf in enumerate(self.leaves) if isinstance(leaf, Tensor)]
        self.tensors = [self.leaves[i] for i in self.places]
        self.leaves = [None if isinstance(leaf, Tensor) else leaf for leaf in self.leaves]
        self.with_out, self.written = False, row.written
        if with_out and not row.written:
            (result,) = self.expected()
            self.tensors.insert(0, draw.tensor(result.shape, result.dtype))
            self.with_out, self.written = True, 1
        for i in range(self.written if in_pools else 0):
            self.tensors[i] = draw.tensor([3, *self.tensors[i].shape], self.tensors[i].dtype)

    def forward(self, *tensors):
        return self.run(self.function, tensors)

    def run(self, function, given):
        tensors = [x[1] if self.in_pools and i < self.written else x for i, x in enumerate(given)]
        out = {"out": tensors.pop(0)} if self.with_out else {}
        leaves = list(self.leaves)
        for place, x in zip(self.places, tensors, strict=True):
            leaves[place] = x
        arguments, keywords = pytree.tree_unflatten(leaves, self.structure)
        result = function(*arguments, **keywords, **out)
        return list(given[: self.written]) or pytree.tree_leaves(result)

    def plain(self, *tensors):
        def function(*arguments, out=None, **keywords):
            result = getattr(reference, self.row.name)(*arguments, **keywords)
            return result if out is None else out.copy_(result)

        return self.run(function, tensors)

    def expected(self):
        return self.plain(*(x.detach().cpu().clone() for x in self.tensors))

    def check(self, function):
        expected = self.expected()
        found = function(*self.tensors)
        equal(self.tensors[: self.written] or found, expected)

    def floats(self):
        return [i for i, x in enumerate(self.tensors) if x.is_floating_point()]

    def of(self, i, function):
        """As a function of tensor `i` alone."""
        return lambda x: function(*self.tensors[:i], x, *self.tensors[i + 1 :])[0]


def has_out(row):
    return row.written or "out" in inspect.signature(getattr(hb, row.name)).parameters


def calls(row, count=1, returning=True, writing=True, **drawing):
    """Each way of calling it, `count` times."""
    ways = [{}] if (writing if row.written else returning) else []
    if writing and has_out(row):
        ways += [] if row.written else [dict(with_out=True)]
        ways += [dict(with_out=True, in_pools=True)]
    for seed in range(count):
        for options in [False] if "dtype" in drawing else [False, True]:
            yield from (Call(row, Draw(2 * seed + options, options, **drawing), **w) for w in ways)


def compiled(call, **options):
    torch.compiler.reset()
    return torch.compile(lambda *tensors: call(*tensors), fullgraph=True, **options)


def exported(call):
    shapes = tuple({k: torch.export.Dim.AUTO for k in range(x.dim())} for x in call.tensors)
    return torch.export.export(call, tuple(call.tensors), dynamic_shapes=(shapes,))


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        if operator.namespace == "hipblit":
            self.calls.append((operator, args))
        return operator(*args, **(kwargs or {}))

    @staticmethod
    def of(call):
        with Recording() as recording:
            call(*call.tensors)
        (only,) = recording.calls
        return only


class Checks:
    def test_eager(self):
        for call in calls(self.row, 20):
            call.check(call)

    def test_empty(self):
        for call in calls(self.row, 3, empty=True):
            call.check(call)

    def test_dtypes(self):
        for dtype in (torch.complex64, torch.complex128, torch.int64, torch.bfloat16, torch.bool):
            for call in calls(self.row, dtype=dtype):
                call.check(call)
                call.tensors = [x.conj() for x in call.tensors]
                call.check(call)

    def test_inference_mode(self):
        with torch.inference_mode():
            made = list(calls(self.row))
            for call in made:
                call.check(call)
            made[-1].check(compiled(made[-1], dynamic=True))
        for call in made:
            if call.written:
                self.assertRaisesRegex(RuntimeError, "inference", call, *call.tensors)

    def test_inductor(self):
        for call in calls(self.row):
            call.check(compiled(call, dynamic=True))

    def test_export(self):
        for call in calls(self.row):
            program = exported(call)
            call.check(program.module())
        call.check(program.run_decompositions().module())

    def test_opcheck(self):
        for call in calls(self.row):
            operator, arguments = Recording.of(call)
            # opcheck compares tensors by arithmetic that 8-bit floats lack.
            tensors = [x for x in pytree.tree_leaves(arguments) if isinstance(x, Tensor)]
            if not call.in_pools and all(x.dtype != torch.float8_e4m3fn for x in tensors):
                torch.library.opcheck(operator, arguments, test_utils=("test_faketensor",))

    def test_meta(self):
        for call in calls(self.row):
            metas = [x.to("meta") for x in call.tensors]
            for found, expected in zip(call(*metas), call.expected(), strict=True):
                self.assertEqual(
                    (found.device.type, found.shape, found.dtype),
                    ("meta", expected.shape, expected.dtype),
                )
            for i in range(len(metas) if len(metas) > 1 else 0):
                self.assertRaisesRegex(ValueError, "devices", call.of(i, call), metas[i])
            if call.written:
                with self.assertRaisesRegex(ValueError, f"^{self.row.name}: "):
                    call(metas[0].unsqueeze(-1).expand(*metas[0].shape, 7), *metas[1:])

    @unittest.skipIf(DEVICE == "cpu", "there is no second device")
    def test_devices(self):
        for call in calls(self.row):
            for i, x in enumerate(call.tensors if len(call.tensors) > 1 else []):
                self.assertRaisesRegex(ValueError, "devices", call.of(i, call), x.cpu())

    def test_derivatives(self):
        def backward(function, x):
            x = x.detach().requires_grad_()
            return torch.autograd.grad(function(x).square().sum(), x)[0]

        def dual(function, x):
            with forward_ad.dual_level():
                return forward_ad.unpack_dual(function(forward_ad.make_dual(x.clone(), x))).tangent

        def grad(function, x):
            return torch.func.grad(lambda y: function(y).square().sum())(x)

        def jvp(function, x):
            return torch.func.jvp(function, (x.clone(),), (x,))[1]

        def grad_of_vmap(function, x):
            return grad(torch.vmap(function, 1), torch.stack([x, x], 1))

        for call in calls(self.row, 4 if self.row.differentiable else 1):
            program = torch.export.export(call, tuple(call.tensors)).module(check_guards=False)
            for i in call.floats():
                x = call.tensors[i]
                for way in (backward, dual, grad, jvp, grad_of_vmap):
                    for function in (call.of(i, call), call.of(i, program)):
                        if self.row.differentiable and not call.written:
                            assert_close(way(function, x), way(call.of(i, call.plain), x))
                        else:
                            self.assertRaisesRegex(ValueError, "no gradient", way, function, x)
            with torch.no_grad():
                for i in call.floats():
                    call.tensors[i].requires_grad_()
                call.check(call)

    def test_writes_are_seen_by_autograd(self):
        def under_a_mode(*tensors):
            with Recording():
                call(*tensors)

        for call in calls(self.row, returning=False):
            operator, arguments = Recording.of(call)
            ways = [call, under_a_mode, exported(call).module(), compiled(call, backend="eager")]
            for way in [*ways, lambda *_: operator(*arguments)]:  # noqa: B023
                before = [x._version for x in call.tensors[: call.written]]
                way(*call.tensors)
                for x, version in zip(call.tensors, before, strict=False):
                    self.assertGreater(x._version, version)

    @unittest.skipIf(DEVICE == "cpu", "graphs need a GPU")
    def test_graph(self):
        for call in calls(self.row):
            expected, graph = call.expected(), torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                found = call(*call.tensors)
            graph.replay()
            equal(found, expected)


for _row in ROWS:
    _class = type(_row.name, (Checks, unittest.TestCase), {"row": _row})
    if not has_out(_row):
        _class.test_writes_are_seen_by_autograd = None
    globals()[_row.name] = _class
del _class


class Table(unittest.TestCase):
    def test_every_function_has_a_row(self):
        functions = {name for name in hb.__all__ if inspect.isfunction(getattr(hb, name))}
        self.assertEqual(
            functions - {"letterbox", "specialize", "specializer_state"}, {row.name for row in ROWS}
        )

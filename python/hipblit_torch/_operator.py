"""Loads the C++ operators, and puts round each the checks that the stable ABI cannot make.

An eager call runs those checks as a plain function, which is quick. A traced program gets the same
function as an operator, so that it is checked again wherever it runs.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.compiler import is_compiling

LIBRARY = next(Path(__file__).parent.glob("_operators*.so"))
torch.ops.load_library(LIBRARY)
ops = torch.ops.hipblit
_library = torch.library.Library("hipblit", "FRAGMENT")

E8M0 = torch.float8_e8m0fnu
# The stable ABI passes tensors of these, but not the dtypes themselves.
PACKED_DTYPES = frozenset([E8M0, torch.float4_e2m1fn_x2])

Function = Callable[..., Any]


def tensors_in(arguments: tuple[Any, ...]) -> Iterator[Tensor]:
    for argument in arguments:
        items = argument if isinstance(argument, list | tuple) else [argument]
        yield from (item for item in items if isinstance(item, Tensor))


def may_differentiate(*arguments: Any) -> bool:
    return bool(
        (torch._C._any_requires_grad(*arguments) and torch.is_grad_enabled())
        or forward_ad._current_level >= 0
        or torch._C._are_functorch_transforms_active()
    )


class _NoDerivative(torch.autograd.Function):  # type: ignore[misc]
    """Raises if a tensor has a derivative, at any level of nested `torch.func` transforms."""

    @staticmethod
    def forward(name: str, records: bool, *tensors: Tensor) -> Tensor:
        return torch.empty(0)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        ctx.call, records = inputs[:2]
        if records and any(ctx.needs_input_grad):
            raise ValueError(f"{ctx.call} has no gradient: detach the tensor, or use no_grad()")

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> None:
        raise ValueError(f"{ctx.call} has no gradient, in forward mode either: detach the tensor")

    @staticmethod
    def vmap(info: Any, dims: Any, *inputs: Any) -> Any:
        return _NoDerivative.apply(*inputs), None


def _explained(name: str, kernel: Any, arguments: tuple[Any, ...], error: Exception) -> Exception:
    """The documented exception for `error`. Which one C++ raises depends on PyTorch's version."""
    text = str(error)
    if text.startswith(f"{name}: "):
        return (TypeError if "wrong dtype" in text else ValueError)(text)
    if text.startswith(f"{name} failed: out of memory"):
        return torch.OutOfMemoryError(text)  # type: ignore[no-any-return]
    for parameter, given in zip(kernel._schema.arguments, arguments, strict=False):
        if f"for argument '{parameter.name}'" in text:
            kind = "a tensor" if str(parameter.type).endswith("Tensor") else parameter.real_type
            return TypeError(f"{name}: expected {kind} for {parameter.name}, but got {given!r:.80}")
    return error


def require_tensor(name: str, given: object) -> None:
    if not isinstance(given, Tensor):
        raise TypeError(f"{name}: expected a tensor, but got {type(given).__name__}")


def _through_plain_copies(write: Function, outs: tuple[Any, ...], rest: tuple[Any, ...]) -> None:
    """Writes tensors that are lazily conjugated or negated.

    PyTorch's own fallback for those reads the operator's result. These have none, so it would
    use freed memory.
    """
    plain = [out.resolve_conj().resolve_neg() if isinstance(out, Tensor) else out for out in outs]
    write(*plain, *rest)
    for out, result in zip(outs, plain, strict=True):
        if result is not out:
            out.copy_(result)


def checked(name: str, kernel: Any) -> Function:
    """`kernel`, with the documented exceptions, and refusing a tensor that has a derivative."""
    written = sum(parameter.is_write for parameter in kernel._schema.arguments)

    def function(*arguments: Any) -> Any:
        if may_differentiate(*arguments):
            _NoDerivative.apply(name, torch.is_grad_enabled(), *tensors_in(arguments))
        for out in arguments[:written]:
            require_tensor(name, out)
            if out.is_inference() and not torch.is_inference_mode_enabled():
                raise RuntimeError(f"{name}: an inference tensor is written only in inference mode")
            if torch._C._len_torch_dispatch_stack():  # which hides the kernel's own bump
                torch.autograd.graph.increment_version(out)
            if out.is_conj() or out.is_neg():
                return _through_plain_copies(function, arguments[:written], arguments[written:])
        try:
            return kernel(*arguments)
        except (RuntimeError, ValueError) as error:
            raise _explained(name, kernel, arguments, error) from None

    return function


def register(schema: str, function: Function) -> Any:
    """Makes `function` an operator. `torch.func` and autograd see only what it calls."""
    name = _library.define(schema)
    for key in ("CompositeImplicitAutograd", "FuncTorchDynamicLayerFrontMode"):
        _library.impl(name, function, key)
    return getattr(ops, name).default


def _forms(name: str, suffix: str) -> tuple[Function, Function]:
    kernel = getattr(ops, f"_{name}{suffix}").default
    schema = str(kernel._schema).removeprefix("hipblit::_").replace(", SymInt[]? windows=None", "")
    function = checked(name, kernel)
    operator = register(schema, function)
    are_scales = ["scale" in parameter.name for parameter in kernel._schema.arguments]

    def traced(*arguments: Any) -> Any:
        # PyTorch 2.11's Inductor fails on an operator that writes and has an e8m0 tensor.
        return operator(
            *(
                x.view(torch.uint8) if is_scale and getattr(x, "dtype", None) == E8M0 else x
                for x, is_scale in zip(arguments, are_scales, strict=False)
            )
        )

    return function, traced


def writing(name: str) -> Function:
    """Gives `call(out, *arguments)`."""
    eager, traced = _forms(name, "_into")

    def call(*arguments: Any) -> Any:
        (traced if is_compiling() else eager)(*arguments)
        return arguments[0]

    return call


def returning(name: str) -> Function:
    """Gives `call(out, dtype, *arguments)`, which makes a new tensor if `out` is None."""
    eager, traced = _forms(name, "")
    write = writing(name)

    def call(out: Tensor | None, dtype: torch.dtype | None, *arguments: Any) -> Any:
        if out is not None:
            if dtype is not None and dtype != getattr(out, "dtype", dtype):
                raise TypeError(f"{name}: out holds {out.dtype}, but dtype is {dtype}")
            return write(out, *arguments)
        if dtype in PACKED_DTYPES:
            if dtype != next(tensors_in(arguments)).dtype:
                raise TypeError(f"{name}: wrong dtype: there is no conversion to {dtype}")
            dtype = None
        return (traced if is_compiling() else eager)(dtype, *arguments)

    return call

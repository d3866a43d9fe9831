"""From the values that users pass to those that the operators take."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch.compiler import is_compiling

from ._operator import require_tensor

MODES = ("constant", "replicate", "symmetric", "reflect", "circular")

Factors: TypeAlias = float | Sequence[float] | Tensor | None
Scale: TypeAlias = Tensor | float
Dims: TypeAlias = int | Sequence[int]

_NO_FACTORS = (None, None, None, None)


def number_of(kind: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise ValueError(f"there is no {kind} {name!r}; there are {', '.join(names)}")
    return names.index(name)


def dims_of(given: Dims | None) -> Sequence[int] | None:
    if given is None or isinstance(given, list | tuple):
        return given
    return [operator.index(given)]  # type: ignore[arg-type]


def fixed(number: Any) -> Any:
    """A plain number, for which a compiled program is specialised."""
    if not isinstance(number, int | float | complex) and hasattr(number, "item"):
        number = number.item()
    if is_compiling() and not isinstance(number, complex):
        return torch.fx.experimental.symbolic_shapes.guard_scalar(number)
    return number


def scalar(value: complex | None) -> list[float] | None:
    """Its real part, its imaginary part, and what a float lacks of a long integer."""
    if value is None:
        return None
    number = fixed(value)
    if isinstance(number, int):
        return [float(number), 0.0, float(number - int(float(number)))] if number else None
    if isinstance(number, float):
        return [number, 0.0, 0.0]
    if isinstance(number, complex):
        return [number.real, number.imag, 0.0]
    raise TypeError(f"the value must be a number, not {type(value).__name__}")


def _is_constant(number: Any) -> bool:
    symbolic = torch.fx.experimental.symbolic_shapes
    return isinstance(number, int | float) and symbolic.has_static_value(number)


def _factor(given: Any) -> tuple[list[float] | None, Tensor | None, bool]:
    """A gain or a bias as a list, or else as a tensor, and whether its numbers are integers."""
    if given is None:
        return None, None, True
    if not is_compiling() and not isinstance(given, Tensor) and hasattr(given, "tolist"):
        given = given.tolist()
    items = list(given) if isinstance(given, Sequence) else [given]
    if is_compiling():
        is_listed = all(_is_constant(item) for item in items)
    else:
        is_listed = not isinstance(given, Tensor)
    if is_listed:
        return items, None, all(hasattr(item, "__index__") for item in items)
    # A product is how a compiled program takes a float that changes, without compiling again.
    one = torch.ones(1, dtype=torch.float64, device="cpu")
    items = [x if isinstance(x, int | float) else torch.as_tensor(x).flatten() for x in items]
    is_whole = not any(
        x.is_floating_point() if isinstance(x, Tensor) else isinstance(x, float) for x in items
    )
    return (
        None,
        torch.cat([x.double() if isinstance(x, Tensor) else one * x for x in items]),
        is_whole,
    )


def factors(
    gain: Factors, bias: Factors, x: Tensor, dtype: torch.dtype | None, out: Tensor | None
) -> tuple[torch.dtype | None, tuple[Any, ...]]:
    """The result's dtype, which a float promotes as in PyTorch, and the operator's arguments."""
    if gain is None and bias is None:
        return dtype, _NO_FACTORS
    gains, biases = _factor(gain), _factor(bias)
    if dtype is None and out is None and isinstance(x, Tensor) and not x.is_floating_point():
        if not (gains[2] and biases[2]):
            dtype = torch.get_default_dtype()
        elif x.dtype == torch.bool:
            dtype = torch.int64
    return dtype, (gains[0], gains[1], biases[0], biases[1])


def scale_on(x: Tensor, scale: Scale | None) -> Tensor | None:
    """A number becomes a tensor on the device of `x`."""
    if scale is None or isinstance(scale, Tensor) or not isinstance(x, Tensor):
        return scale
    if isinstance(scale, int | float):
        return torch.ones((), dtype=torch.float32, device=x.device) * scale
    return torch.as_tensor(scale, dtype=torch.float32, device=x.device)


def codes_for(name: str, x: Tensor, dtype: torch.dtype) -> Tensor:
    """An empty tensor for the codes of `x`."""
    require_tensor(name, x)
    shape = list(x.shape)
    if dtype == torch.float4_e2m1fn_x2 and shape:
        shape[-1] //= 2
    return torch.empty(shape, dtype=dtype, device=x.device)


def promoted(name: str, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    """All in one dtype, as `torch.cat` promotes them."""
    if isinstance(tensors, Tensor):
        raise TypeError(f"{name}: expected a list of tensors, but got one tensor")
    dtypes = {getattr(x, "dtype", None) for x in tensors}
    if len(dtypes) < 2:
        return tensors
    for x in tensors:
        require_tensor(name, x)
    try:
        dtype = reduce(torch.promote_types, [x.dtype for x in tensors])
    except RuntimeError as error:
        raise TypeError(f"{name}: wrong dtype: {error}") from None
    return [x.to(dtype) for x in tensors]

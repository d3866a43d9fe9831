"""Photographs to CLIP's `pixel_values` in one launch, checked and timed against Transformers."""

from functools import partial

import hipblit_torch as hb
import torch
from skimage import data
from timing import microseconds
from transformers import CLIPImageProcessor

SIDE = 224
MEAN, STD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


def centre_crop(height: int, width: int) -> hb.Placement:
    """The shorter side becomes SIDE, and the middle of the longer one is kept."""
    height, width = (int(SIDE * side / min(height, width)) for side in (height, width))
    return hb.Placement(height, width, -((height - SIDE) // 2), -((width - SIDE) // 2))


def pixel_values(photos: list[torch.Tensor]) -> torch.Tensor:
    return hb.resize_and_stack(
        photos,
        (SIDE, SIDE),
        [centre_crop(*photo.shape[1:]) for photo in photos],
        "torch_bicubic",
        dtype=torch.float16,
        gain=[1 / 255 / std for std in STD],
        bias=[-mean / std for mean, std in zip(MEAN, STD, strict=True)],
    )


def main() -> None:
    originals = [data.astronaut(), data.chelsea(), data.coffee(), data.rocket()] * 8
    on_cpu = [torch.from_numpy(photo).permute(2, 0, 1) for photo in originals]
    photos = [photo.cuda() for photo in on_cpu]
    processor = partial(CLIPImageProcessor(), return_tensors="pt")

    # Its bytes are those of its run on the CPU. On a GPU it resizes floats, and so differs.
    expected = processor(on_cpu)["pixel_values"].half()
    torch.testing.assert_close(pixel_values(photos).cpu(), expected, rtol=0, atol=0)
    print(f"{len(photos)} photographs, equal to Transformers' in float16")
    for name, call in (
        ("hipblit", partial(pixel_values, photos)),
        ("Transformers on the GPU", partial(processor, photos)),
        ("Transformers on the CPU", partial(processor, on_cpu)),
    ):
        print(f"{name}: {microseconds(call, 5):.0f} us")


if __name__ == "__main__":
    main()

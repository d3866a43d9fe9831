"""Times 512 boxes of mixed sizes to 224 x 224 in float16, beside torchvision's roi_align."""

import hipblit_torch as hb
import torch
from pytorch_calls import microseconds
from torchvision.ops import roi_align

FRAMES, HEIGHT, WIDTH, BOXES, SIZE = 16, 1080, 1920, 512, (224, 224)


def main() -> None:
    torch.manual_seed(1)
    frames = torch.randint(256, (FRAMES, HEIGHT, WIDTH, 3), dtype=torch.uint8).cuda()
    frames = frames.permute(0, 3, 1, 2)
    sides = torch.randint(32, 512, (BOXES, 2))
    corners = (torch.rand(BOXES, 2) * (torch.tensor([WIDTH, HEIGHT]) - sides)).floor()
    boxes = torch.cat([torch.randint(FRAMES, (BOXES, 1)), corners, corners + sides], 1).cuda()
    # roi_align takes only floats, of its boxes' type. At its best it finds them ready.
    halves, half_boxes = frames.half().contiguous(), boxes.half()
    calls = {
        "hipblit": lambda: hb.crop_and_resize(
            frames, boxes, SIZE, "opencv_linear", dtype=torch.float16
        ),
        "roi_align": lambda: roi_align(halves, half_boxes, SIZE, sampling_ratio=1, aligned=True),
    }
    for name, call in calls.items():
        print(f"{name:12}{min(microseconds(call, 20) for _ in range(5)):9.1f} us")


if __name__ == "__main__":
    main()

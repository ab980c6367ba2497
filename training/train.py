"""Train one net and write it as ONNX: python -m training.train KIND FOLDER STEPS OUT.onnx [--start IN.onnx]"""

import argparse
import pickle
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training.lessons import BFLOAT16, LESSONS
from training.models import build
from training.weights import export, restore


class Orthogonal:
    """The Muon optimiser for convolutions: PyTorch's takes only matrices. It needs far fewer steps than Adam."""

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights, self.momenta = weights, [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            momentum.lerp_(weight.grad, 0.07)
            update = weight.grad.lerp(momentum, 0.93).flatten(1).to(torch.bfloat16 if BFLOAT16 else torch.float32)
            update /= update.norm() + 1e-7
            for _ in range(4):
                gram = update @ update.T
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            weight.mul_(1 - rate * 0.03).sub_(update.view(weight.shape), alpha=rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=LESSONS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("steps", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--start", type=Path, help="go on from these weights")
    parser.add_argument("--rate", type=float, default=0.012)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(args.steps)
    rng, net = np.random.default_rng(args.steps), build(args.kind).to(memory_format=torch.channels_last)
    shards = sorted(args.folder.glob(f"{args.kind}-*.pickle"))
    samples = [sample for shard in shards for sample in pickle.loads(shard.read_bytes())]
    if args.start:
        restore(net, args.start, lambda: LESSONS[args.kind](net, rng, samples))
    inner = [p for p in net.parameters() if p.ndim > 1 and p[0].numel() > 64 and len(p) >= 16 and p.numel() > 4000]
    muon = Orthogonal(inner)
    adam = torch.optim.AdamW(
        [p for p in net.parameters() if all(p is not q for q in inner)], weight_decay=0, fused=True
    )
    totals = Counter[str]()
    average = AveragedModel(net, multi_avg_fn=get_ema_multi_avg_fn(0.96), use_buffers=True)  # steadier than any step
    for step in range(1, args.steps + 1):
        rate = args.rate * min(step / 60, 1, (1 - step / args.steps) / 0.7 + 0.01)
        adam.param_groups[0]["lr"] = rate / 3
        losses = LESSONS[args.kind](net, rng, samples)
        net.zero_grad()
        sum(loss.nan_to_num() for loss in losses.values()).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        adam.step()
        muon.step(rate)
        if step % 5 == 0:
            average.update_parameters(net)
        totals.update({name: loss.item() / 500 for name, loss in losses.items()})
        if step % 500 == 0 or step == args.steps:
            print(step, f"{time.process_time():.0f} s", *(f"{k} {v:.3f}" for k, v in totals.items()), flush=True)
            totals.clear()
            export(average.module, args.kind, args.out)


if __name__ == "__main__":
    main()

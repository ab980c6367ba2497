"""Train one net and write it as ONNX: python -m training.train KIND FOLDER STEPS OUT.onnx [--start OUT.pt]"""

import argparse
import copy
import pickle
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn

from companion.vision.nets import CLOSE_UP
from training.lessons import LESSONS
from training.models import build


class Orthogonal:
    """The Muon optimiser for convolutions: PyTorch's takes only matrices. It needs far fewer steps than Adam."""

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights, self.momenta = weights, [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            momentum.lerp_(weight.grad, 0.07)
            update = weight.grad.lerp(momentum, 0.93).flatten(1).bfloat16()
            update /= update.norm() + 1e-7
            for _ in range(4):
                gram = update @ update.T
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            weight.mul_(1 - rate * 0.03).sub_(update.view(weight.shape), alpha=rate)


def export(net: nn.Module, kind: str, out: Path) -> None:
    torch.save(net.state_dict(), out.with_suffix(".pt"))
    if kind == "dice":
        example, axes = (torch.zeros(2, 3, CLOSE_UP, CLOSE_UP), torch.zeros(2)), {"pictures": [0], "slants": [0]}
    else:
        example, axes = (torch.zeros(1, 3, 64, 64),), {"pictures": [0, 2, 3]}
    frozen = copy.deepcopy(net).eval().to(memory_format=torch.contiguous_format)
    torch.onnx.export(frozen, example, out, input_names=list(axes), dynamic_axes=axes, opset_version=17, dynamo=False)
    halve(out)


def halve(path: Path) -> None:
    """Store the weights in 16 bits. They are widened again once, as the net loads."""
    model = onnx.load(path)
    for weights in model.graph.initializer:
        name, values = weights.name, onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.size > 1000:
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)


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
    if args.start:
        net.load_state_dict(torch.load(args.start))
    shards = sorted(args.folder.glob(f"{args.kind}-*.pickle"))
    samples = [sample for shard in shards for sample in pickle.loads(shard.read_bytes())]
    inner = [p for p in net.parameters() if p.ndim > 1 and p[0].numel() > 64 and len(p) >= 16 and p.numel() > 4000]
    muon = Orthogonal(inner)
    adam = torch.optim.AdamW(
        [p for p in net.parameters() if all(p is not q for q in inner)], weight_decay=0, fused=True
    )
    totals = Counter[str]()
    for step in range(1, args.steps + 1):
        rate = args.rate * min(step / 60, 1, (1 - step / args.steps) / 0.7 + 0.01)
        adam.param_groups[0]["lr"] = rate / 3
        losses = LESSONS[args.kind](net, rng, samples)
        net.zero_grad()
        sum(loss.nan_to_num() for loss in losses.values()).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        adam.step()
        muon.step(rate)
        totals.update({name: loss.item() / 500 for name, loss in losses.items()})
        if step % 500 == 0 or step == args.steps:
            print(step, f"{time.process_time():.0f} s", *(f"{k} {v:.3f}" for k, v in totals.items()), flush=True)
            totals.clear()
            export(net, args.kind, args.out)


if __name__ == "__main__":
    main()

"""Write a net as ONNX, and take one up again from there."""

import copy
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from companion.vision.nets import CLOSE_UP

FILTER_LENGTH = 1.5  # about where training keeps a filter, so that a rate means the same after a restart


def export(net: nn.Module, kind: str, out: Path) -> None:
    if kind == "dice":
        example, axes = (torch.zeros(2, 3, CLOSE_UP, CLOSE_UP), torch.zeros(2)), {"pictures": [0], "slants": [0]}
    else:
        example, axes = (torch.zeros(1, 3, 64, 64),), {"pictures": [0, 2, 3]}
    frozen = copy.deepcopy(net).eval().to(memory_format=torch.contiguous_format)
    torch.onnx.export(frozen, example, out, input_names=list(axes), dynamic_axes=axes, opset_version=17, dynamo=False)
    _halve(out)


def _halve(path: Path) -> None:
    """Store the weights in 16 bits. They are widened again once, as the net loads."""
    model = onnx.load(path)
    for weights in model.graph.initializer:
        name, values = weights.name, onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.size > 1000:
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)


@torch.no_grad()
def restore(net: nn.Module, path: Path, run_a_batch: Callable[[], object]) -> None:
    """Exporting folds each normalisation into its convolution. One batch's statistics part them again."""
    graph = onnx.load(path).graph
    stored = {
        weights.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(weights), dtype=torch.float32)
        for weights in graph.initializer
    }
    net.load_state_dict(stored, strict=False)
    steps = iter(node for node in graph.node if node.op_type in ("Conv", "MatMul"))
    folded: list[Tensor] = []

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        if isinstance(layer, nn.BatchNorm2d):
            scale, bias = folded
            variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3), correction=0)
            parts = {"running_mean": mean, "running_var": variance}
            parts |= {"weight": scale * (variance + layer.eps).sqrt(), "bias": scale * mean + bias}
            layer.load_state_dict(parts, strict=False)
        elif isinstance(layer, nn.Linear) and layer.bias is None:
            layer.weight.copy_(stored[next(steps).input[1]].T)
        elif isinstance(layer, nn.Conv2d):
            weight, bias = (stored[name] for name in next(steps).input[1:])
            if layer.bias is None:
                folded[:] = weight.flatten(1).norm(dim=1) / FILTER_LENGTH, bias
                layer.weight.copy_(weight / folded[0][:, None, None, None])

    hooks = [layer.register_forward_pre_hook(fill) for layer in net.modules()]
    run_a_batch()
    for hook in hooks:
        hook.remove()

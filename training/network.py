"""The encoder in torch, with a trainable low-rank adapter over frozen eight-bit weights.

Sequences are packed end to end, so no time goes to padding. The frozen products run in int8 in
both directions, which more than doubles the speed on a CPU and rounds as the product will.
"""

import json
import warnings

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from peirce_models.local import layout, quantising
from peirce_models.local.encoder import untuned_adapter
from peirce_models.local.weights import NLI, fetch

ROTATION = torch.from_numpy(quantising.rotation())


class IntegerProduct:
    def __init__(self, integers: np.ndarray, steps: np.ndarray) -> None:
        torch.backends.quantized.engine = "onednn"
        weight, scales = torch.from_numpy((integers * steps).T.copy()), torch.from_numpy(steps)
        with warnings.catch_warnings(action="ignore"):
            zeros = torch.zeros(len(steps), dtype=torch.long)
            weight = torch.quantize_per_channel(weight, scales.double(), zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(weight, None)

    def __call__(self, x: Tensor) -> Tensor:
        x = (x.reshape(-1, quantising.BLOCK) @ ROTATION).view(x.shape)
        reach = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True)).clamp_min(1e-20)
        return torch.ops.quantized.linear_dynamic(x.div_(reach), self.packed, False).mul_(reach)


class Frozen:
    def __init__(self, name: str, weight: np.ndarray, bias: np.ndarray, ranges: dict) -> None:
        parts = [tensor for _, tensor in quantising.quantised(name, weight, bias, ranges)]
        self.centre, self.gain, self.bias = (torch.from_numpy(parts[n]) for n in (0, 1, 4))
        self.forwards = IntegerProduct(parts[2], parts[3])
        self.backwards = IntegerProduct(*quantising.rounded(np.ascontiguousarray(weight.T)))


class Adapted(torch.autograd.Function):
    """x @ (frozen + a @ b) + bias."""

    @staticmethod
    def forward(ctx, x: Tensor, a: Tensor | None, b: Tensor | None, frozen: Frozen) -> Tensor:
        y = frozen.forwards((x - frozen.centre).mul_(frozen.gain)).add_(frozen.bias)
        if a is None:
            return y
        low = x @ a
        ctx.frozen = frozen
        ctx.save_for_backward(x, low, a, b)
        return y.addmm_(low, b)

    @staticmethod
    def backward(ctx, grad: Tensor) -> tuple:
        x, low, a, b = ctx.saved_tensors
        to_low = grad @ b.T
        to_x = ctx.frozen.backwards(grad).addmm_(to_low, a.T) if ctx.needs_input_grad[0] else None
        return to_x, (to_low.T @ x).T, low.T @ grad, None


class Network(nn.Module):
    """Plain float32 with the pretrained three-way head."""

    def __init__(self) -> None:
        super().__init__()
        folder = fetch(NLI)
        checkpoint = layout.open_checkpoint(folder / "model.safetensors")
        self.words = checkpoint["deberta.embeddings.word_embeddings.weight"]
        self.fixed = {
            name: torch.from_numpy(np.ascontiguousarray(tensor))
            for name, tensor in layout.tensors(checkpoint)
        }
        labels = json.loads((folder / "config.json").read_bytes())["id2label"]
        head = untuned_adapter(checkpoint, labels)
        self.adapter = {n: torch.from_numpy(t.copy()) for n, t in head.items() if n[0].isalpha()}

    def linear(self, x: Tensor, name: str) -> Tensor:
        return x @ self.fixed[f"{name}.weight"] + self.fixed[f"{name}.bias"]

    def norm(self, x: Tensor, name: str) -> Tensor:
        gain, shift = self.fixed[f"{name}.weight"], self.fixed[f"{name}.bias"]
        return F.layer_norm(x, (layout.WIDTH,), gain, shift, 1e-7)

    def attend(self, qkv: Tensor, layer: int, places: Tensor, queries: int) -> Tensor:
        heads = qkv.view(len(qkv), 3, layout.HEADS, -1).permute(1, 2, 0, 3).contiguous()
        q, k, v = heads.unbind()
        q, places = q[:, :queries], places[:queries]
        first, end = int(places.min()), int(places.max()) + 1
        places = (places - first).expand(layout.HEADS, -1, -1)
        by_query = (q @ self.fixed[f"{layer}.place_keys"][..., first:end]).gather(2, places)
        by_key = (k @ self.fixed[f"{layer}.place_queries"][..., first:end]).gather(2, places.mT)
        scores = torch.baddbmm(by_query + by_key.mT, q, k.mT)
        return (scores.softmax(-1) @ v).transpose(0, 1).reshape(-1, layout.WIDTH)

    def forward(self, rows: list[list[int]]) -> Tensor:
        lengths = [len(row) for row in rows]
        places = [torch.from_numpy(layout.relative_places(length)) for length in lengths]
        x = torch.from_numpy(self.words[np.concatenate(rows)].astype(np.float32))
        x = self.norm(x, "norm")
        for layer in range(layout.LAYERS):
            last = layer == layout.LAYERS - 1
            parts = zip(self.linear(x, f"{layer}.qkv").split(lengths), places, strict=True)
            mixed = torch.cat([self.attend(h, layer, p, 1 if last else len(h)) for h, p in parts])
            if last:
                x = x[np.cumsum([0, *lengths[:-1]])]
            x = self.norm(x + self.linear(mixed, f"{layer}.out"), f"{layer}.out_norm")
            inner = F.gelu(self.linear(x, f"{layer}.up"))
            x = self.norm(x + self.linear(inner, f"{layer}.down"), f"{layer}.down_norm")
        pooled = F.gelu(x @ self.adapter["pooler.weight"] + self.adapter["pooler.bias"])
        return pooled @ self.adapter["classifier.weight"] + self.adapter["classifier.bias"]


class Judge(Network):
    """Four findings: as_stated, opposite, none, and no_difference, which starts as opposite."""

    def __init__(self, rank: int) -> None:
        super().__init__()
        ranges = load_file(layout.RANGES)
        self.frozen = {}
        for layer in range(layout.LAYERS):
            for matrix, (inputs, outputs) in layout.MATRICES.items():
                name = f"{layer}.{matrix}"
                weight, bias = (self.fixed.pop(f"{name}.{p}").numpy() for p in ("weight", "bias"))
                self.frozen[name] = Frozen(name, weight, bias, ranges)
                if layer >= layout.FIRST_ADAPTED:
                    # Huge channels would swamp a low-rank term, so they start small.
                    reach = torch.from_numpy(ranges[f"{name}.reach"].astype(np.float32))
                    damping = (2 * reach.median() / reach).clamp_max(1)[:, None]
                    self.adapter[f"{name}.a"] = torch.randn(inputs, rank) * damping / inputs**0.5
                    self.adapter[f"{name}.b"] = torch.zeros(rank, outputs)
        for name in ("classifier.weight", "classifier.bias"):
            self.adapter[name] = self.adapter[name][..., [0, 1, 2, 1]].clone()
        for tensor in self.adapter.values():
            tensor.requires_grad_()

    def linear(self, x: Tensor, name: str) -> Tensor:
        a, b = self.adapter.get(f"{name}.a"), self.adapter.get(f"{name}.b")
        return Adapted.apply(x, a, b, self.frozen[name])

"""Trains the region's and the zone's networks in PyTorch, and writes them as kaname reads them."""

import argparse
from pathlib import Path

import h5py
import numpy as np
import torch

HIDDEN = [32, 16]


def fit(features: torch.Tensor, labels: torch.Tensor, steps: int) -> list[torch.nn.Linear]:
    """The layers of a perceptron. Softsign is kaname's x / (1 + |x|)."""
    widths = [features.shape[1], *HIDDEN, 1]
    layers = [torch.nn.Linear(widths[i], widths[i + 1]) for i in range(len(widths) - 1)]
    model = torch.nn.Sequential(*[part for layer in layers for part in (layer, torch.nn.Softsign())][:-1])
    optimiser = torch.optim.Adam(model.parameters(), lr=5e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        batch = torch.randint(len(labels), (512,))
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(model(features[batch])[:, 0], labels[batch]).backward()
        optimiser.step()
        schedule.step()
    print(f"mean squared error {torch.nn.functional.mse_loss(model(features)[:, 0], labels).item():.6f}")
    return layers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="a file from kaname train --samples")
    parser.add_argument("network", type=Path, help="the file to write, which must not exist")
    parser.add_argument("--steps", type=int, default=5000)
    arguments = parser.parse_args()
    torch.manual_seed(1)

    with h5py.File(arguments.samples) as samples, h5py.File(arguments.network, "x") as network:
        network.attrs["kind"] = np.bytes_("kaname-network")
        network.attrs["format_version"] = 1
        for prefix in ("", "zone_"):
            features, labels = (
                torch.from_numpy(samples[prefix + name][:]) for name in ("features", "labels")
            )
            layers = fit(features, labels, arguments.steps)
            units = [torch.column_stack([layer.weight, layer.bias]).flatten() for layer in layers]
            network[prefix + "inputs"] = samples[prefix + "inputs"][:]
            network[prefix + "hidden"] = HIDDEN
            network[prefix + "parameters"] = torch.cat(units).detach().numpy()


if __name__ == "__main__":
    main()

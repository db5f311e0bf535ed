#!/usr/bin/env python3
"""Times, in other libraries, the jobs that docs/performance.md compares with. It needs NumPy, and for two jobs PyTorch."""
import argparse
import time
from collections.abc import Callable


def report(name: str, job: Callable[[], object], repeats: int, wait: Callable[[], object] = lambda: None) -> None:
    job()
    wait()
    start = time.perf_counter()
    for _ in range(repeats):
        job()
    wait()
    print(f"{name}: {(time.perf_counter() - start) / repeats * 1e3:.4g} ms")


def logistic(device: str, shrink: int) -> None:
    """The step of examples/logistic."""
    import torch

    count = 100_000 // shrink
    x, y = torch.randn(count, 64, device=device), torch.randint(2, (count,), device=device).float()
    w, bias = torch.zeros(64, device=device), torch.zeros(1, device=device)

    def step() -> None:
        miss = torch.addmv(bias, x, w).sigmoid_().sub_(y)
        w.addmv_(x.T, miss, alpha=-2 / count)
        bias.sub_(miss.sum(), alpha=2 / count)

    report(f"a training step on {count} × 64", step, 1000, bias.item)


def cosine(device: str, shrink: int) -> None:
    """The search of examples/cosine, but with scores in f16, which is PyTorch's way."""
    import torch

    def unit(rows: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(rows, dim=1).half()

    vectors, queries = unit(torch.randn(1_000_000 // shrink, 768, device=device)), torch.randn(1000 // shrink, 768)

    def search() -> None:
        for block in unit(queries.to(device)).split(250):
            for result in (block @ vectors.T).topk(10):
                result.cpu()

    report(f"{len(queries)} queries against {len(vectors)} vectors", search, 5)


def numpy(_: str, shrink: int) -> None:
    """The jobs of vkgonum's benchmark."""
    import numpy as np

    a = np.random.randn(4096 // shrink, 4096 // shrink)
    report(f"Mul at {len(a)}", lambda: a @ a, 3)
    report(f"Solve at {len(a)}", lambda: np.linalg.solve(a, a.T), 3)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (logistic, cosine, numpy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="+", choices=jobs)
    parser.add_argument("--device", default="cuda", help="PyTorch's; with ROCm that is cuda too")
    parser.add_argument("--shrink", type=int, default=1, help="divides the sizes")
    args = parser.parse_args()
    for name in args.job:
        jobs[name](args.device, args.shrink)

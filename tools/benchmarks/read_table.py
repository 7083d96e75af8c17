"""Time read_table against pandas, which must be told the layout and names no faults."""

import time
from collections.abc import Callable
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd

from pcalib import read_table

rng = np.random.default_rng(0)


def numbers(n: int, p: int) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(50, 20, (n, p)).round(4)).add_prefix("x")


def seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def read_with_pandas(name: str, content: bytes, layout: dict[str, str]) -> pd.DataFrame:
    if name.endswith("xlsx"):
        return pd.read_excel(BytesIO(content), engine="calamine")
    return pd.read_csv(BytesIO(content), **layout)


long = numbers(100_000, 20)
names = [f"sample {i}" for i in range(len(long))]
sites = rng.choice(["north", "south", "east"], len(long))
CASES: list[tuple[str, str, pd.DataFrame, dict[str, str]]] = [
    ("csv", "numbers", numbers(10_000, 20), {}),
    ("csv", "numbers", long, {}),
    ("csv", "whole numbers", (long * 10).round().astype(int), {}),
    ("csv", "a column of names", long.assign(x0=names), {}),
    ("csv", "a column of labels", long.assign(x5=sites), {}),
    ("csv", "5% gaps", long.mask(rng.random(long.shape) < 0.05), {}),
    ("csv", "semicolons and decimal commas", long, {"sep": ";", "decimal": ","}),
    ("csv", "numbers", numbers(64, 6830), {}),
    ("xlsx", "numbers", numbers(100_000, 5), {}),
]

print("| File | Holding | Rows × columns | read_table | pandas | Time against pandas |")
print("|---|---|---|---|---|---|")
for ending, holding, table, layout in CASES:
    file = BytesIO()
    (table.to_csv if ending == "csv" else table.to_excel)(file, index=False, **layout)
    arguments = f"a.{ending}", file.getvalue()
    calls = partial(read_table, *arguments), partial(read_with_pandas, *arguments, layout)
    ours, theirs = np.median([[seconds(call) for call in calls] for _ in range(5)], axis=0)
    size = "{:,} × {:,}".format(*table.shape)
    print(
        f"| {ending} | {holding} | {size} | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.1f}× |"
    )

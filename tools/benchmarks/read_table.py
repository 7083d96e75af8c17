"""Time read_table against pandas, which must be told the layout and names no faults."""

import time
from io import BytesIO

import numpy as np
import pandas as pd

from pcalib import read_table


def seconds(call, *arguments, **options):
    start = time.process_time()
    call(*arguments, **options)
    return time.process_time() - start


print(
    "| File | Rows × columns | read_table | pandas | Time against pandas |\n|---|---|---|---|---|"
)
for name, n, p in [
    ("a.csv", 10_000, 20),
    ("a.csv", 100_000, 20),
    ("a.csv", 64, 6830),
    ("a.xlsx", 100_000, 5),
]:
    table = pd.DataFrame(np.random.default_rng(0).normal(50, 20, (n, p)).round(4)).add_prefix("x")
    file, is_text = BytesIO(), name.endswith("csv")
    (table.to_csv if is_text else table.to_excel)(file)
    ours = seconds(read_table, name, file.getvalue())
    file.seek(0)
    theirs = (
        seconds(pd.read_csv, file) if is_text else seconds(pd.read_excel, file, engine="calamine")
    )
    print(f"| {name[2:]} | {n:,} × {p:,} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f}× |")

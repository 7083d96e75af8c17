"""What an analysis of the table finds, for the explanations and model answers to quote."""

from typing import Any

import numpy as np
import pandas as pd

from pcalib import components_to_keep, fit

THRESHOLDS = (0.8, 0.9, 0.75, 0.85, 0.95, 0.7, 0.98, 0.99)
MOST_KEPT = 5
MOST_NAMED = 4


def findings(rows: pd.DataFrame, newcomer: pd.Series) -> dict[str, Any]:
    pca, raw = fit(rows, scale=True), fit(rows, scale=False)
    p, variances, sds = rows.shape[1], pca.variances.to_numpy(), rows.std()
    r = rows.corr()
    pairs = r.where(np.triu(np.ones((p, p), dtype=bool), 1)).stack().dropna()
    pair = pairs.abs().idxmax()

    # The components to keep end at the largest step down, near where Kaiser's rule would end.
    kaiser = components_to_keep(pca, "kaiser")
    counts = [k for k in range(2, min(p - 1, MOST_KEPT, max(kaiser + 1, 2)) + 1) if k < pca.rank]
    k = max(counts, key=lambda k: variances[k - 1] / variances[k], default=1)
    totals = pca.proportions.cumsum()
    # One that PC1 does not reach alone, and that no running total all but equals.
    clear = [t for t in THRESHOLDS if (totals - t).abs().min() > 0.005]
    threshold = next((t for t in clear if t > totals.iloc[0]), (clear or THRESHOLDS)[0])

    pc1 = pca.correlations["PC1"].sort_values(key=abs, ascending=False)
    strong = pc1[pc1.abs() >= min(0.5, 0.7 * abs(pc1.iloc[0]))]
    shown = (pca.correlations.iloc[:, :k] ** 2).sum(axis=1)
    score = pca.transform(newcomer.to_frame().T)["PC1"].iloc[0]
    return {
        "n": len(rows),
        "p": p,
        "sds": sds,
        "widest": sds.idxmax(),
        "narrowest": sds.idxmin(),
        "pair": pair,
        "pair_r": pairs[pair],
        "raw_variance": raw.variances.iloc[0],
        "raw_share": raw.proportions.iloc[0],
        "raw_leader": raw.loadings["PC1"].abs().idxmax(),
        "raw_loading": raw.loadings["PC1"].abs().max(),
        "agreement": abs(raw.scores["PC1"].corr(pca.scores["PC1"])),
        "variances": variances,
        "share": pca.proportions.iloc[0],
        "k": k,
        "kaiser": kaiser,
        "threshold": threshold,
        "needed": components_to_keep(pca, "proportion", threshold=threshold),
        "totals": totals.to_numpy(),
        "pc1": pc1,
        "leading_loading": abs(pca.loadings["PC1"][pc1.index[0]]),
        # PC1 is turned so that its leader is positive.
        "with_leader": list(strong.index[strong > 0][:MOST_NAMED]),
        "against_leader": list(strong.index[strong < 0][:MOST_NAMED]),
        "strong_count": len(strong),
        "least": pc1.index[-1],
        "shown": shown,
        "worst": shown.idxmin(),
        "best": shown.idxmax(),
        "score": score,
        "nearer": (pca.scores["PC1"].abs() < abs(score)).mean(),
    }

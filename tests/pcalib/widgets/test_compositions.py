"""What lesson 16 says of its figure of a slope."""

import numpy as np
from scipy.spatial.distance import pdist

from pcalib.widgets.compositions import REACHES, SITES, abundance, site_maps


def steps_backwards(reach):
    return [int((np.diff(Z[:, 0]) < 0).sum()) for Z in site_maps(reach)]


def test_hellinger_puts_off_the_curl_and_only_correspondence_analysis_escapes_it():
    raw, hellinger, correspondence = np.array([steps_backwards(reach) for reach in REACHES]).T
    assert raw[-1] == 0
    assert 0 < (hellinger > 0).sum() < (raw > 0).sum()
    assert not correspondence.any()


def test_the_third_map_is_that_of_the_departures():
    counts = abundance(SITES, 10).round()
    P = counts / counts.sum()
    E = np.outer(P.sum(axis=1), P.sum(axis=0))
    U, d, _ = np.linalg.svd((P - E) / np.sqrt(E), full_matrices=False)
    scores = (U * d)[:, :2] / np.sqrt(P.sum(axis=1))[:, None]
    drawn, true = pdist(site_maps(10)[2]), pdist(scores)
    np.testing.assert_allclose(drawn / drawn.max(), true / true.max(), atol=1e-9)

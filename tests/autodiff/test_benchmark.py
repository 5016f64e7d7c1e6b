import numpy as np
import pytest

from tools import bench_autodiff as bench


@pytest.mark.parametrize("peer", [bench.with_torch, bench.with_torch_modules, bench.with_numbers])
def test_every_contestant_does_the_same_work(peer):
    schedule = bench.batches(rows=7, size=4, epochs=2)
    for ours, theirs, before in zip(bench.with_nnviz(3, schedule), peer(3, schedule), bench.start(3)):
        np.testing.assert_allclose(ours, theirs, atol=1e-12)
        assert not np.allclose(ours, before)

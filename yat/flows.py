"""Makes the top-level `flows/` folder importable as `yat.flows`, in a checkout and in a wheel alike."""

from yat.home.paths import bundled

__path__ = [str(bundled() / "flows")]

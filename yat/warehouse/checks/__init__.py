"""The data checks: the suites, their run by Great Expectations, and what a broken invariant holds back."""

"""The benchmarks. Each prints our figure beside a peer's from the same run."""

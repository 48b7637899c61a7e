"""One seeded trial: engines, stop rules, and the CPU and CUDA back ends."""

"""The experiments, from their keys to the kernels that play them."""

"""NVIDIA's Parakeet recognisers, TDT and CTC."""

"""What an experiment is: its settings and keys, and the sweeps and studies that ask for it."""

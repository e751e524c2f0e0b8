"""Speed and memory, each as a ratio to a baseline measured in the same run.

A part is any module here with a function `rows()` that yields `harness.Row`s.
"""

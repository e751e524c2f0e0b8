"""The verbs, as Python functions. `table.py` declares them, with those that the games add.

`experiment` is an instance of one of `sim`'s experiments, its name, or a study file's path.
`out` is a folder that stores the result, and from which the same call resumes; or a file to export
to, as for `save`. `scheduler` is a Dask cluster's address, or a `distributed.Client`.
`lang` is "en" or "fr": the language in which the result prints, plots and saves itself.
"""

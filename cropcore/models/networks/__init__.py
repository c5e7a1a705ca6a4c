"""The networks, in torch alone. They import nothing else of cropcore and keep to Python 3.12's syntax, so that
tests/gpu can run them on a machine that has a GPU and little else."""

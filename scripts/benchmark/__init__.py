"""Times this runtime beside its peers; `bench.py` is the command."""

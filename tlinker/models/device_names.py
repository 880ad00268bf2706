"""Apart from devices.py, so that the command line can list them without loading torch."""

DEVICES = ("auto", "cpu", "cuda", "mps")

"""Statistical models: arrays and strings in and out. None of them sees a CAS."""

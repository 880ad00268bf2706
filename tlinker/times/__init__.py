"""TIMEX3 values: read them as spans of calendar time, and compare them."""

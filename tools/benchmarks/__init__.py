"""The scripts behind docs/measurements.md."""

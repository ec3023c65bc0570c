"""The rules, compiled: one file a rule area, put together in `machine`."""

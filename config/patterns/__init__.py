"""The test pattern, which shows whether a description is right."""

"""The test patterns that show whether a description is right."""

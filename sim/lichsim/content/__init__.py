"""Reading the files that users write, laying them over the box, and validating the result."""

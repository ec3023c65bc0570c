"""Playing the games of one scenario, either in compiled batches or step by step."""

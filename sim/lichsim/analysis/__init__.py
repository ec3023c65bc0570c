"""From a result folder to tables. Nothing here simulates."""

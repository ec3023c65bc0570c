"""From a result folder to tables, figures and a report. Nothing here simulates."""

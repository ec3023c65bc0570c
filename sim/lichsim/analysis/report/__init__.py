"""The HTML report, which puts the findings, figures and tables of a run on one page."""

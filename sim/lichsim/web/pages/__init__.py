"""The screens. Each file reads requests for one of them, and leaves the work to a workflow or a job."""

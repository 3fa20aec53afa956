"""The application, and the main window that assembles everything else."""

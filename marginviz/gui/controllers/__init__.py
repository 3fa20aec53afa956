"""What the window does over time: saving, running a lesson, and changing its look."""

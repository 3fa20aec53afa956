"""What is minimised: the losses, the regularisers, and the problem that they make with the data."""

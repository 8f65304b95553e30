"""What can be said of a trajectory without a trained model: tracking, metrics, units and rounding."""

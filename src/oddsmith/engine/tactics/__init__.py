"""What simulated creatures choose: their moves, targets and switches."""

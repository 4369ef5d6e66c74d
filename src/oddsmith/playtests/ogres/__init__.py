"""O.G.R.E.S.: single rolls, sheets as pools, the audit and calibration."""

"""What every user may do with all that the portal holds about them: take it along, or have it deleted."""

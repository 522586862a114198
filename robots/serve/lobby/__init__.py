"""One match, or one race, on several terminals."""

"""Questions that both play and analyse: a hero's balance, sensitivity, and tuning to a target."""

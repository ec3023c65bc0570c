"""What the learned players of all games share: the network, the planner, the measure of luck and the trainer."""

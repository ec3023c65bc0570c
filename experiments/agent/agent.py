"""Plays the agent that train.py has left in the current folder."""

import torch
from sb3_contrib import MaskablePPO

import lichsim

torch.set_num_threads(1)
model = MaskablePPO.load("agent.zip")


@lichsim.policy(game="lich-king", encoded=True)
def agent(observation, mask):
    """Takes the action that the trained network likes best."""
    return model.predict(observation, action_masks=mask, deterministic=True)[0]

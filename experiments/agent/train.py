"""Trains an agent for Lich King with sb3-contrib's MaskablePPO. docs/train-an-agent.md explains it."""

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

TABLE = {"heroes": "tirion,jaina,sylvanas", "seating": "fixed", "setup": "first-game", "difficulty": "beginner"}
STEPS = 200_000


class RewardProgress(gymnasium.Wrapper):
    """Adds a reward for each icon of a quest that a step covers."""

    def icons_left(self, observation):
        return int(observation.view(self.unwrapped.observation_dtype)["quests"]["icons_left"].sum())

    def reset(self, **settings):
        observation, info = self.env.reset(**settings)
        self.left = self.icons_left(observation)
        return observation, info

    def step(self, action):
        observation, reward, *rest = self.env.step(action)
        before, self.left = self.left, self.icons_left(observation)
        return observation, reward + 0.1 * max(0, before - self.left), *rest


def make_env():
    return RewardProgress(gymnasium.make("lichsim.rl:lichsim/lich-king-v0", **TABLE))


if __name__ == "__main__":
    torch.set_num_threads(1)
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([make_env] * 32),
        n_steps=64,
        batch_size=256,
        n_epochs=4,
        gamma=0.95,
        learning_rate=1e-3,
        seed=0,
    )
    model.learn(STEPS).save("agent.zip")

"""Says which network the expert plays with, and how widely it plans."""

from pathlib import Path

from lichsim.api.policies import Policy, PolicyRequest
from lichsim_policies.learned.features import Inputs, tops_of
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.parameters import LearnedPlayer
from lichsim_policies.learned.planner import Settings
from lichsim_policies.lich_king.expert.action_features import ActionFeatures
from lichsim_policies.lich_king.expert.features import Features
from lichsim_policies.lich_king.expert.memory import ExpertParameters
from lichsim_policies.lich_king.expert.static_features import static_features_for

SHIPPED = Path(__file__).with_name("weights.npz")
INPUTS = Inputs(tops_of(Features), tops_of(ActionFeatures))
BREADTH = Settings(width=3, prior_gap=15 * A_NAT // 4, slack_percent=25, trust_permille=40, easing=3 * A_NAT // 4)
PLAYER = LearnedPlayer(ExpertParameters, INPUTS, SHIPPED, BREADTH, static_features_for)


def configure(policy: Policy, request: PolicyRequest) -> Policy:
    """Return the policy that `expert` or `expert:weights.npz` asks for."""
    return PLAYER.playing(policy, request.path if request.argument else None)

"""The expert, which plans each turn. It values positions with a network or, as in a campaign, with named weights."""

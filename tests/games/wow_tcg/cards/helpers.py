"""Short ways to look at a scene, which the tests of many cards share."""


def damage(scene, *pieces):
    """Return the damage on each of some pieces."""
    return [scene[piece].damage for piece in pieces]


def exhausted(scene, *pieces):
    """Return whether each of some pieces is exhausted."""
    return ["exhausted" in scene[piece].marks for piece in pieces]


def offered(scene):
    """Return the keys of the cards that can be picked now."""
    return {move.card for move in scene.moves if move.kind == "pick"}


def until_asked(scene):
    """Pass priority until there is another question, or the chain is empty."""
    while scene.question == "priority" and scene.state.chain_length:
        scene.do("pass")
    return scene

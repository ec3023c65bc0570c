"""Says how a position is set up by clicking."""

from lichsim.api.forms import Field, Kind, Marker, PositionForm, group, named
from lichsim.games.lich_king.content.schema import Content


def form(content: Content) -> PositionForm:
    """Return the markers, and the fields for all that does not stand on the board."""
    heroes, cards, rewards = named(content.heroes), named(content.cards), named(content.rewards)
    hero = {
        "name": Field(Kind.CHOICE, "Hero", options=heroes, is_required=True),
        "health": Field(Kind.NUMBER, "Health", default="full"),
        "hand": Field(Kind.BAG, "Hand", options=cards | rewards),
    }
    regions = {region: f"{region} region" for region in content.regions}
    regions[content.spaces[content.citadel].name] = content.spaces[content.citadel].name
    abilities = {own.title: own.title for own in content.abilities if own.ability.limit != "none"}
    rest = {
        "difficulty": Field(Kind.CHOICE, options={key: key for key in content.difficulties}, is_required=True),
        "despair": Field(Kind.NUMBER, default=0),
        "lich_king": Field(Kind.CHOICE, "The Lich King is in", options=regions, is_required=True),
        "scourge_rises": Field(Kind.NUMBER, "Scourge Rises so far", default="guess"),
        "heroes": Field(Kind.LIST, "Heroes, starting with the one to play", item=group(hero, "Hero")),
        "quests": Field(
            Kind.TABLE,
            "Quests under way, with the icons covered",
            options=named(content.quests),
            item=Field(Kind.NUMBER, "Quest", start=0, is_required=True),
        ),
        "hero_discards": Field(Kind.BAG, "Hero discard pile", "Without it, the pile is guessed.", options=cards),
        "rewards_played": Field(Kind.BAG, options=rewards, is_usual=False),
        "actions_left": Field(Kind.NUMBER, default="a whole turn", is_usual=False),
        "used": Field(Kind.BAG, "Abilities used", options=abilities, is_usual=False),
        "players": Field(Kind.NUMBER, help="1 for solo play.", is_usual=False),
        "turn": Field(Kind.NUMBER, default="from the cards drawn", is_usual=False),
    }
    start = {
        "difficulty": "normal" if "normal" in content.difficulties else next(iter(content.difficulties)),
        "lich_king": content.regions[0],
        "heroes": [{"name": name} for name in list(heroes)[:3]],
        "quests": {content.quests[content.opening_quests(region)[0]].name: 0 for region in content.regions},
    }
    markers = [
        Marker("ghoul", "ghouls", max(2, content.numbers.ghouls_per_space)),
        Marker("abomination", "abominations", max(2, content.numbers.abominations)),
        Marker("stronghold", "strongholds"),
        Marker("Scourge discard", "scourge_discards"),
        Marker("card back on top", "scourge_on_top"),
    ]
    return PositionForm(start, markers, ("heroes", "name", "space"), group(rest))

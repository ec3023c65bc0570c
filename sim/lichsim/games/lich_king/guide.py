"""This game, as analysis is told of it."""

from collections.abc import Iterable, Mapping

from lichsim.core.guide import CountedAbility, Guide, Piece, Tension
from lichsim.core.provenance import standings
from lichsim.games.lich_king.codes import Cause, Source
from lichsim.games.lich_king.columns import cause_column
from lichsim.games.lich_king.content import Bearer, Content


def _pieces(bearers: Mapping[str, Bearer], keys: Iterable[str]) -> dict[str, Piece]:
    return {
        key: Piece(
            name=bearers[key].name, assumed=any(standing == "assumed" for _, standing in standings(bearers[key]))
        )
        for key in keys
    }


def guide_to(title: str, content: Content) -> Guide:
    limit = content.numbers.despair_limit
    quests = [quest for region in content.regions for quest in content.opening_quests(region)]
    return Guide(
        title=title,
        tension=Tension(
            column="despair_by_turn",
            name="despair",
            low=0,
            high=limit,
            toward_defeat=1,
            narrow=limit - 1,
            # Over half the track gone in half the game is the pace of a loss.
            behind=limit // 2 + 1,
        ),
        heroes=_pieces(content.heroes, content.heroes),
        laid_out={"quests": _pieces(content.quests, quests), "rewards": _pieces(content.rewards, content.rewards)},
        causes={cause_column(cause): cause.name.lower().replace("_", " ") for cause in Cause},
        other_names={key: [hero.name] for key, hero in content.heroes.items()}
        | {key: list(difficulty.also_called) for key, difficulty in content.difficulties.items()},
        difficulties=sorted(content.difficulties, key=lambda key: content.difficulties[key].piles),
        abilities=[
            CountedAbility(
                name=placed.name if placed.source != Source.HERO else placed.ability.name or placed.key,
                column=placed.column,
                path=list(placed.keys),
                hero=placed.bearer_key if placed.source == Source.HERO else None,
            )
            for placed in content.abilities
            if placed.column
        ],
        progress_column="quests_done",
    )

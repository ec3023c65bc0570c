"""The columns that both games add to their results, and the metadata that tells the analysis what they mean."""

from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.api.columns import list_column, named
from lichsim.api.metadata import (
    CampaignRecord,
    CountedAbility,
    DifficultyCards,
    GameMetadata,
    Piece,
    Tension,
    UpgradeTrial,
)
from lichsim.constants import Outcome
from lichsim.content.provenance import ASSUMED, standings
from lichsim.games.pandemic.content.columns import event_column, power_column
from lichsim.games.pandemic.content.schema import Content, LegacyContent
from lichsim.games.pandemic.engine.codes import MAX_GAMES, Cause, Ending, Kind, Power

_ENDINGS = [None, *(ending.name.lower() for ending in list(Ending)[1:])]
_CAUSES = {Cause.INFECTION: "infection", Cause.EPIDEMIC: "epidemic", Cause.CHAIN: "chain reaction"}
_COUNTED_ACTIONS = {
    "drives": [Kind.DRIVE],
    "flights": [Kind.DIRECT_FLIGHT, Kind.CHARTER_FLIGHT, Kind.SHUTTLE_FLIGHT, Kind.STATION_FLIGHT, Kind.DISPATCH],
    "builds": [Kind.BUILD],
    "treats": [Kind.TREAT],
    "shares": [Kind.GIVE, Kind.TAKE],
}
_UPGRADES = {
    "unfunded_events": Kind.ADD_EVENT,
    "starting_stations": Kind.ADD_STATION,
    "character_upgrades": Kind.ADD_UPGRADE,
    "mutations": Kind.MUTATE,
}
_POWER_NAMES = {
    Power.GIVES_ANY_CARD: "Handing over any city card",
    Power.BUILDS_FREE: "Building with no card",
    Power.FLIES_FROM_STATIONS: "Flying from a station",
    Power.DISPATCHES: "Dispatching a pawn",
    Power.STORES_EVENT: "Storing an event",
    Power.TREATS_NEARBY: "Treating a neighbouring city",
    Power.KEEPS_FLIGHT_CARD: "Keeping the card of a direct flight",
}


def _counted_abilities(content: Content) -> list[CountedAbility]:
    """Return the roles' powers and the events, each with the column that counts its uses."""
    powers = [
        CountedAbility(
            name=_POWER_NAMES[power],
            column=power_column(key, power),
            path=["roles", key, power.name.lower()],
            hero=key,
            is_chosen=True,
        )
        for key, role in content.roles.items()
        for power in role.powers
    ]
    events = [
        CountedAbility(
            name=event.name,
            column=event_column(key),
            path=["events" if key in content.events else "unfunded_events", key],
        )
        for key, event in content.numbered_events.values()
    ]
    return powers + events


def _int16_column(values: np.ndarray[Any, Any]) -> pa.Array:
    return pa.array(values.astype(np.int16))


def _cause_column(cause: Cause) -> str:
    return f"outbreaks_{cause.name.lower()}"


def _outbreaks_so_far(rows: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Return each row's running total of outbreaks, turn by turn.

    A campaign's total runs on from game to game, since a curve that starts over would show nothing.
    """
    games, width = rows["tally"]["games"], int(rows["turns"].max(initial=0))
    carried = np.zeros((len(rows), width + 1), np.int16)
    row, game = np.nonzero(games["outbreaks"])
    np.add.at(carried, (row, games["turns"].cumsum(axis=1)[row, game]), games["outbreaks"][row, game])
    return np.asarray(rows["tally"]["outbreaks_by_turn"][:, :width] + carried.cumsum(axis=1)[:, :width])


def columns(content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    """Return the game's own columns for some rows.

    For a campaign, `ending` is that of its last game, and the counts cover all its games.
    """
    tally = rows["tally"]
    games = tally["games"][:, : max(1, tally["games_played"].max(initial=0))]
    last_ending = games["ending"][np.arange(len(rows)), np.maximum(tally["games_played"] - 1, 0)]
    shared = {
        "ending": named(np.where(rows["outcome"] == Outcome.CAPPED, Ending.NOT_YET, last_ending), _ENDINGS),
        **{
            name: _int16_column(games[name].sum(axis=1)) for name in ("outbreaks", "cures", "eradications", "epidemics")
        },
        **{_cause_column(cause): _int16_column(games["outbreaks_from"][..., cause].sum(axis=1)) for cause in Cause},
        "outbreaks_by_turn": list_column(_outbreaks_so_far(rows), rows["turns"]),
        **{name: _int16_column(tally["actions"][:, kinds].sum(axis=1)) for name, kinds in _COUNTED_ACTIONS.items()},
        **{event_column(key): _int16_column(tally["events"][:, n]) for n, (key, _) in content.numbered_events.items()},
        **{
            power_column(key, power): _int16_column(tally["powers"][:, number, power])
            for number, (key, role) in enumerate(content.roles.items())
            for power in role.powers
        },
    }
    return shared | _campaign_columns(tally) if isinstance(content, LegacyContent) else shared


def _campaign_columns(tally: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    """Return the columns that only a campaign has: its record, its games one by one, and what they left."""
    games = tally["games"]
    # A game that was stopped as a runaway is neither won nor lost, so the record leaves it out.
    finished = (games["ending"] != Ending.NOT_YET) & (np.arange(MAX_GAMES) < tally["games_played"][:, None])
    played, won = finished.sum(axis=1), finished & (games["ending"] == Ending.OBJECTIVES)
    by_game = {"month": games["month"] + 1, "won": won} | {
        name: games[name] for name in ("funding", "panic", "outbreaks", "turns", "scars", "characters_lost")
    }
    return {
        "games_played": _int16_column(played),
        "games_won": _int16_column(won.sum(axis=1)),
        **{f"{name}_by_game": list_column(values, played) for name, values in by_game.items()},
        **{
            name: _int16_column(tally[name])
            for name in ("scars", "characters_lost", "character_changes", "cities_fallen")
        },
        **{name: _int16_column(tally["actions"][:, kind]) for name, kind in _UPGRADES.items()},
    }


def _campaign(content: LegacyContent) -> CampaignRecord:
    trial = content.campaign.trial
    return CampaignRecord(
        played="games_played",
        won="games_won",
        months=[month.title() for month in content.calendar],
        story=["funding", "panic", "scars", "characters_lost"],
        left_out="The sealed story is left out, with its rules and characters, so this is not the boxed campaign.",
        trial=trial
        and UpgradeTrial(
            upgrade=trial.upgrade, name=content.every_upgrade[trial.upgrade], after=trial.after and trial.after.title()
        ),
    )


def metadata(content: Content) -> GameMetadata:
    """Return what the analysis needs to know about the columns, roles and difficulties of this content."""
    limit, months = content.numbers.outbreak_limit, len(content.calendar)
    tries = content.campaign.tries if isinstance(content, LegacyContent) else 1
    return GameMetadata(
        tension=Tension(
            column="outbreaks_by_turn",
            name="outbreaks",
            low=0,
            high=limit * months * tries,
            toward_defeat=1,
            narrow=(limit - 1) * months,
            behind=limit * months // 2 + 1,
        ),
        heroes={
            key: Piece(name=role.name, assumed=any(standing == ASSUMED for _, standing in standings(role)))
            for key, role in content.roles.items()
        },
        causes={_cause_column(cause): name for cause, name in _CAUSES.items()},
        other_names={key: [role.name] for key, role in content.roles.items()}
        | {key: list(difficulty.also_called) for key, difficulty in content.difficulties.items()},
        difficulties=sorted(content.difficulties, key=lambda key: content.difficulties[key].epidemics),
        difficulty_cards=DifficultyCards(
            words=["epi"], counts={key: difficulty.epidemics for key, difficulty in content.difficulties.items()}
        ),
        campaign=_campaign(content) if isinstance(content, LegacyContent) else None,
        abilities=_counted_abilities(content),
        ending_column="ending",
        progress_column="games_won" if isinstance(content, LegacyContent) else "cures",
    )

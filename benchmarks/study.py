"""What normal bots show about the game, for 4, 5 and 6 players. Prints a Markdown table."""

import argparse
from collections import Counter
from math import sqrt

from pbem_engine import events as ev
from pbem_engine.bots import BOTS
from pbem_engine.matches import Match
from pbem_engine.moves import Pass
from pbem_engine.pieces import LENGTHS, PLAYERS, ROLES, TRACKS
from pbem_engine.ruleset import rules_for_new_game

Z_95 = 1.96


def count_result(game, n):
    scores, winners = game.state.scores, game.state.winners
    n["games"] += 1
    n["rounds"] += game.state.round
    n["tie-break"] += [min(score) for score in scores].count(max(map(min, scores))) > 1
    for score in scores:
        n["players"] += 1
        n["no ransom"] += score.piracy <= 5
        n.update(dict(zip(TRACKS, score, strict=True)))
        for track in score.weakest:
            n["weakest", track] += 1 / len(score.weakest)
    for seat in winners:
        n["seat", seat] += 1 / len(winners)
        n["winning score"] += min(scores[seat]) / len(winners)
        n["won with no ransom"] += (scores[seat].piracy <= 5) / len(winners)
        for track in scores[seat].weakest:
            n["decides", track] += 1 / len(scores[seat].weakest) / len(winners)


def count_events(game, n):
    holders, fates = {}, {}
    for event in game.log:
        match event:
            case ev.Took():
                holders[event.role] = event.seat
                n["took", event.role] += 1
                n["insurer raids"] += event.role == "pirate" and event.seat == holders["insurer"]
            case ev.Launched():
                fates[event.ship] = set()
                n["ships"] += 1
            case ev.Seized() | ev.Escorted() | ev.Ransomed():
                n[type(event)] += type(event) not in fates[event.ship]  # each ship once
                fates[event.ship].add(type(event))
            case ev.Intercepted():
                n["intercepted"] += 1
            case ev.RansomOffered():
                n["ransoms"] += 1
                n["own price"] += event.seat == holders["pirate"]
        for points in getattr(event, "points", ()):
            n["earned", points.role] += points.amount


def count_game(game, n):
    """Add a game to the counts, with the sums of products that `share_with_interval` needs."""
    one = Counter()
    count_result(game, one)
    count_events(game, one)
    n.update(one)
    for part, whole in ("no ransom", "players"), ("intercepted", ("took", "pirate")):
        n["squares", part] += one[part] ** 2
        n["products", part] += one[part] * one[whole]
        n["squares", whole] += one[whole] ** 2


def share_with_interval(n, part, whole):
    """Return a share and its 95% interval. Games are independent, but one game's raids are not."""
    share = n[part] / n[whole]
    spread = n["squares", part] - 2 * share * n["products", part] + share**2 * n["squares", whole]
    half = Z_95 * sqrt(max(spread, 0)) / n[whole]
    return percents(share, share - half, share + half)


def seat_gap(n, players):
    """Return the best seat's share less the worst's, with the 95% interval for those two seats."""
    wins = [n["seat", seat] / n["games"] for seat in range(players)]
    gap = max(wins) - min(wins)
    half = Z_95 * sqrt((max(wins) + min(wins) - gap**2) / n["games"])
    return percents(gap, gap - half, gap + half)


def percents(share, low, high):
    return f"{100 * share:.1f} ({100 * max(low, 0):.1f} to {100 * high:.1f})"


def figures(n, players):
    def percent(keys, whole):
        return " / ".join(f"{100 * n[key] / (n[whole] or 1):.0f}" for key in keys)

    def means(keys, whole):
        return " / ".join(f"{n[key] / n[whole]:.1f}" for key in keys)

    tracks = " / ".join(TRACKS)
    return {
        "wins by seat, %": percent([("seat", seat) for seat in range(players)], "games"),
        "best seat less worst seat, points": seat_gap(n, players),
        f"the winner's weakest track: {tracks}, %": percent(
            [("decides", t) for t in TRACKS], "games"
        ),
        "anybody's weakest track, %": percent([("weakest", t) for t in TRACKS], "players"),
        "mean final score on each track": means(TRACKS, "players"),
        "mean winning score": means(["winning score"], "games"),
        "games that go to a tie-break, %": percent(["tie-break"], "games"),
        "players who end with piracy 5 or less, %": share_with_interval(n, "no ransom", "players"),
        "winners who do, %": percent(["won with no ransom"], "games"),
        "ships seized / escorted / ransomed, %": percent(
            [ev.Seized, ev.Escorted, ev.Ransomed], "ships"
        ),
        "raids that meet the warship, %": share_with_interval(n, "intercepted", ("took", "pirate")),
        "raids by the newest ship's insurer, %": percent(["insurer raids"], ("took", "pirate")),
        "ransoms that the pirate names, %": percent(["own price"], "ransoms"),
        "rounds": means(["rounds"], "games"),
        **{
            f"points for a turn as {role}": means([("earned", role)], ("took", role))
            for role in ROLES
        },
    }


def passing_the_first_pirate(bot):
    def choose(view, rng):
        question = view.question
        first = question.role == "pirate" and question.candidates[0] == view.seat
        return Pass("pirate") if first and view.table.round == 1 else bot(view, rng)

    return choose


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tokens", type=int, default=LENGTHS["standard"])
    parser.add_argument("--rules", type=rules_for_new_game, default="standard", help="name or JSON")
    parser.add_argument("--bot", choices=BOTS, default="normal")
    parser.add_argument("--one-pass", action="store_true", help="the first pirate is passed once")
    options, columns = parser.parse_args(), []
    bot = passing_the_first_pirate(BOTS[options.bot]) if options.one_pass else BOTS[options.bot]
    for players in PLAYERS:
        match, n = Match([bot] * players, options.seed, options.tokens, options.rules), Counter()
        for game in map(match.play, range(options.games)):
            count_game(game, n)
        columns.append(figures(n, players))
    print("| players |", " | ".join(map(str, PLAYERS)), "|\n|---" + "|---" * len(PLAYERS) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()

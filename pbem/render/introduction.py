"""What the game is and how one wins, for the first mail that anybody gets."""

from pbem.language.phrase import say

INTRODUCTION = (
    say(
        "Operacja Atalanta is a bluffing game for 4 to 6 players. Cargo ships slip past Somalia,"
        " pirates guess their lane, and a warship tries to get there first."
    ),
    say(
        "Everybody plays every side in turn, and scores on three tracks: profit, security and"
        " piracy. The player whose weakest track is highest wins, so you need all three."
    ),
)
